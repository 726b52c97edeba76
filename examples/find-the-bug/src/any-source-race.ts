// Rank 0 takes the workers' results as they come, and files them as if they came in rank order. They nearly always do.

import type { Communicator } from '@ccl/core';
import type { ProgramOptions } from '@ccl/testkit';

const work = (rank: number) => Int32Array.of(rank * rank);

export async function faulty(comm: Communicator): Promise<number[]> {
  if (comm.rank > 0) return comm.send(work(comm.rank), { to: 0 }).then(() => []);
  const results = [0];
  for (let worker = 1; worker < comm.size; worker++) {
    const { output } = await comm.recv(new Int32Array(1), { from: 'any' });
    results[worker] = output[0];
  }
  return results;
}

export async function fixed(comm: Communicator): Promise<number[]> {
  if (comm.rank > 0) return comm.send(work(comm.rank), { to: 0 }).then(() => []);
  const results = [0];
  for (let worker = 1; worker < comm.size; worker++) {
    const { output, from } = await comm.recv(new Int32Array(1), { from: 'any' });
    results[from as number] = output[0];
  }
  return results;
}

export const options: ProgramOptions<number[]> = {
  check: ([results]) => results.every((result, rank) => result === rank * rank),
};
