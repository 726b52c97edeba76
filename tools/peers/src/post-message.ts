// Usage: post-message.js programs NAMES, or post-message.js all_reduce SIZES. It times them on two workers without ccl.

import { isMainThread, MessageChannel, type MessagePort, Worker, workerData } from 'node:worker_threads';
import { microsecondsPerCall, THREAD_WARM_UP_MS } from '@ccl/cli/internal';
import type { Communicator } from '@ccl/core';
import { PortPair } from './port-pair.js';
import timePrograms from './program-timing.js';

async function timeAllReduce(comm: Communicator, sizes: readonly string[]): Promise<void> {
  for (const size of sizes) {
    const [data, output] = [1 + comm.rank, 0].map((value) => new Float32Array(Number(size) / 4).fill(value));
    const us = await microsecondsPerCall(comm, () => comm.allReduce(data, { output }), { warmUpMs: THREAD_WARM_UP_MS });
    if (output.some((sum) => sum !== 3)) throw new Error('wrong result');
    if (comm.rank === 0) console.log(JSON.stringify({ us }));
  }
}

if (isMainThread) {
  const { port1, port2 } = new MessageChannel();
  for (const [rank, port] of [port1, port2].entries())
    new Worker(new URL(import.meta.url), {
      workerData: { rank, port },
      transferList: [port],
      argv: process.argv.slice(2),
    });
} else {
  const { rank, port } = workerData as { rank: number; port: MessagePort };
  const [operation, ...cases] = process.argv.slice(2);
  // It has just the calls and options that the benchmarks use.
  const comm = new PortPair(rank, port) as unknown as Communicator;
  await (operation === 'programs' ? timePrograms : timeAllReduce)(comm, cases);
  port.unref();
}
