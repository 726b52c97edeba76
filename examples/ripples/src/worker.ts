import { run } from '@ccl/core';
import { type ThreadHandle, threads } from '@ccl/thread-backend';
import { ripple } from './tank.js';

self.onmessage = ({ data }: MessageEvent<ThreadHandle>) => run(threads(data), (comm) => ripple(comm));
