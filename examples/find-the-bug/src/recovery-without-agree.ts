// After a failure each rank shrinks and takes its step again. But a call can finish on some ranks and fail on others, so
// the survivors may be at different steps, and their models drift apart.

import type { Communicator } from '@ccl/core';
import type { ProgramOptions } from '@ccl/testkit';

const STEPS = 2;

const gradientAt = (comm: Communicator, step: number) =>
  comm.allReduce(Int32Array.of(10 ** step)).then(
    ({ output }) => output[0],
    () => undefined,
  );

export async function faulty(first: Communicator): Promise<number> {
  let [comm, weight] = [first, 0];
  for (let step = 0; step < STEPS; ) {
    const gradient = await gradientAt(comm, step);
    if (gradient === undefined) comm = await comm.shrink();
    else [weight, step] = [weight + gradient, step + 1];
  }
  return weight;
}

export async function fixed(first: Communicator): Promise<number> {
  let [comm, weight] = [first, 0];
  for (let step = 0; step < STEPS; ) {
    const gradient = await gradientAt(comm, step);
    if (!(await comm.agree(gradient !== undefined))) comm = await comm.shrink();
    else [weight, step] = [weight + (gradient as number), step + 1];
  }
  return weight;
}

export const options: ProgramOptions<number> = {
  faults: { kinds: ['crash'], maxCall: 3 },
  check: (weights) => new Set(weights).size <= 1,
};
