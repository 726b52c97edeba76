// The optimiser reads a gradient whose all-reduce is still pending. On a real backend a small call has often finished by
// then, so this passes every test until the model grows. The simulator has put NaN there.

import type { Communicator } from '@ccl/core';
import type { ProgramOptions } from '@ccl/testkit';

const descend = (weight: number, gradient: Float32Array) => weight - 0.5 * gradient[0];

export async function faulty(comm: Communicator): Promise<number> {
  const gradient = Float32Array.of(2);
  comm.allReduce(gradient, { op: 'avg' });
  return descend(3, gradient);
}

export async function fixed(comm: Communicator): Promise<number> {
  const gradient = Float32Array.of(2);
  await comm.allReduce(gradient, { op: 'avg' });
  return descend(3, gradient);
}

export const options: ProgramOptions<number> = { check: (weights) => weights.every((weight) => weight === 2) };
