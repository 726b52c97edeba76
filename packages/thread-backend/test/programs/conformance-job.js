// Usage: conformance-job.js RANKS. The main thread is rank 0, and prints what every rank found.

import { once } from 'node:events';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { threadJob } from '@ccl/thread-backend';
import { passSuite } from './conformance.js';

if (isMainThread) {
  const [own, ...others] = threadJob({ ranks: Number(process.argv[2]), timeoutMs: 60_000 }).handles;
  const workers = others.map((handle) => new Worker(new URL(import.meta.url), { workerData: handle }));
  const reports = workers.map(async (worker) => (await once(worker, 'message'))[0]);
  console.log(JSON.stringify(await Promise.all([passSuite(own), ...reports])));
} else parentPort.postMessage(await passSuite(workerData));
