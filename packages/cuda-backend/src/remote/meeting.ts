import { CclError, type Communicator } from '@ccl/core';
import type { Gpu } from '../gpu/gpu.js';

export const pciFolderOf = ({ driver, index }: Gpu) => `/sys/bus/pci/devices/${driver.busId(index).toLowerCase()}`;

/** The ranks at start-up, as they decide how each pair moves data. Every rank decides that from the same facts. */
export interface Meeting {
  readonly gpu: Gpu;
  readonly host: Communicator;
  /** For each rank, a number that the ranks of one host share. */
  readonly hosts: readonly number[];
  readonly localRank: number;
}

/** Throws, on every rank, the problem of the first that has one. */
export async function shareProblem(host: Communicator, problem: CclError | undefined): Promise<void> {
  const problems = await host.allGatherObject(problem ? { code: problem.code, message: problem.message } : null);
  const ranks = [...problems.keys()].filter((other) => problems[other]);
  const first = problems[ranks[0]];
  if (first) throw new CclError(first.code, `on rank ${ranks[0]}, ${first.message}`, { ranks });
}
