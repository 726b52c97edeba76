// Each bucket of gradients is reduced as soon as it is ready. Collectives match in the order of issue, so when ranks
// finish them in different orders, buckets of one size are silently added to the wrong ones. Labels would have made that
// an error.

import type { Communicator } from '@ccl/core';
import { clockOf } from '@ccl/inprocess';
import type { ProgramOptions } from '@ccl/testkit';

/** The backward pass of two experts. Which of them has more tokens, and so ends later, differs by rank. */
function backward(comm: Communicator): Promise<Float32Array>[] {
  const order = comm.rank % 2 === 0 ? [0, 1] : [1, 0];
  const done = order.map(() => clockOf(comm).compute(1));
  return [10, 20].map((gradient, expert) => done[order.indexOf(expert)].then(() => new Float32Array(4).fill(gradient)));
}

export async function faulty(comm: Communicator): Promise<number[]> {
  const reduced = backward(comm).map(async (bucket) => comm.allReduce(await bucket, { op: 'avg' }));
  return (await Promise.all(reduced)).map(({ output }) => output[0]);
}

export async function fixed(comm: Communicator): Promise<number[]> {
  const reduced = [];
  for (const [expert, bucket] of backward(comm).entries())
    reduced.push(comm.allReduce(await bucket, { op: 'avg', label: `expert ${expert}` }));
  return (await Promise.all(reduced)).map(({ output }) => output[0]);
}

export const options: ProgramOptions<number[]> = { check: (all) => all.every(([a, b]) => a === 10 && b === 20) };
