// The mean loss of a last, short batch. A rank with no sample skips the all-reduce, which nobody notices until the job
// has more ranks than the batch has samples.

import type { Communicator } from '@ccl/core';
import type { ProgramOptions } from '@ccl/testkit';

const LOSSES = [0.5, 1.5, 4];

const shareOf = ({ rank, size }: Communicator) => LOSSES.filter((_, index) => index % size === rank);
const sumAndCount = (losses: number[]) =>
  Float64Array.of(
    losses.reduce((sum, loss) => sum + loss, 0),
    losses.length,
  );

export async function faulty(comm: Communicator): Promise<number> {
  const totals = sumAndCount(shareOf(comm));
  if (totals[1] > 0) await comm.allReduce(totals);
  await comm.barrier();
  return totals[0] / totals[1];
}

export async function fixed(comm: Communicator): Promise<number> {
  const totals = sumAndCount(shareOf(comm));
  await comm.allReduce(totals);
  await comm.barrier();
  return totals[0] / totals[1];
}

export const options: ProgramOptions<number> = { check: (means) => means.every((mean) => mean === 2) };
