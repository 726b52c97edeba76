import { type Backend, run } from '@ccl/core';
import { cuda } from '@ccl/cuda-backend';
import { simulator } from '@ccl/inprocess';
import { type TcpOptions, tcp } from '@ccl/tcp-backend';
import { type Sweep, sweep } from './sweep.js';

export interface Job extends Sweep, Pick<TcpOptions, 'transport' | 'engine'> {
  readonly backend: 'tcp' | 'simulator' | 'cuda';
  readonly ranks?: number | undefined;
  readonly devices?: readonly number[] | undefined;
}

function backendOf({ backend, ranks = 1, devices, transport, engine }: Job): Backend {
  if (backend === 'simulator') return simulator({ ranks });
  return backend === 'cuda' ? cuda({ devices, transport, engine }) : tcp({ transport, engine });
}

/** Runs this process's ranks of a benchmark, and gives its exit status. */
export async function runJob(job: Job): Promise<number> {
  const local: number[] = [];
  try {
    await run(backendOf(job), (comm) => {
      local.push(comm.rank);
      return sweep(comm, job);
    });
    return 0;
  } catch (error) {
    // Every rank has the same error, so once the job has started, only rank 0 tells it.
    if ((local[0] ?? 0) === 0) console.error(`ccl bench: ${(error as Error).message}`);
    return 1;
  }
}
