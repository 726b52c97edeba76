// Each rank passes its edge row to the next, and only then receives. A real backend lets small sends run ahead, so this
// hangs only once the rows are long. The simulator shows it at any size.

import type { Communicator } from '@ccl/core';
import type { ProgramOptions } from '@ccl/testkit';

const neighbours = ({ rank, size }: Communicator) => ({ to: (rank + 1) % size, from: (rank + size - 1) % size });

export async function faulty(comm: Communicator): Promise<number> {
  const [edge, halo, { to, from }] = [Float64Array.of(comm.rank), new Float64Array(1), neighbours(comm)];
  await comm.send(edge, { to });
  await comm.recv(halo, { from });
  return halo[0];
}

export async function fixed(comm: Communicator): Promise<number> {
  const [edge, halo, { to, from }] = [Float64Array.of(comm.rank), new Float64Array(1), neighbours(comm)];
  await Promise.all([comm.send(edge, { to }), comm.recv(halo, { from })]);
  return halo[0];
}

export const options: ProgramOptions<number> = {
  ranks: { min: 2 },
  check: (halos, { ranks }) => halos.every((halo, rank) => (halo + 1) % ranks === rank),
};
