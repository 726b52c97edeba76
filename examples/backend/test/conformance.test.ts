import { conformance } from '@ccl/testkit';
import { test } from 'vitest';
import { memoryBackend } from '../src/memory-backend.js';

const backend = memoryBackend(5);

for (const { name, run } of conformance({ backend, ranks: 5, runs: 40 })) test(name, run);
