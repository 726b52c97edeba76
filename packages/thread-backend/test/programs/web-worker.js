import { run } from '@ccl/core';
import { threads } from '@ccl/thread-backend';
import { passSuite } from './conformance.js';
import { survive } from './sundry.js';

const TASKS = {
  suite: passSuite,
  idle: async (handle) => (await threads(handle).open()).length,
  survive: async (handle) => (await run(threads(handle), survive))[0],
};

self.onmessage = async ({ data }) => postMessage(await TASKS[data.task](data.handle));
