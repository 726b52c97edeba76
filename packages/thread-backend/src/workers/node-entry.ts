// The script of a Node worker of `runThreads`.

import { perform } from './rank.js';

const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');

/** What a worker prints goes by way of the main thread, and would be cut short when the worker is terminated. */
const flushed = (stream: NodeJS.WriteStream) => new Promise((resolve) => stream.write('', resolve));

await perform(workerData, async (report) => {
  await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
  parentPort?.postMessage({ ccl: report });
});
