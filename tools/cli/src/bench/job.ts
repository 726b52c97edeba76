import { run } from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import { type TcpOptions, tcp } from '@ccl/tcp-backend';
import { type Sweep, sweep } from './sweep.js';

export interface Job extends Sweep, Pick<TcpOptions, 'transport' | 'engine'> {
  /** Set to run this many ranks on the simulator. */
  readonly simulated?: number | undefined;
}

/** Runs this process's ranks of a benchmark, and gives its exit status. */
export async function runJob(job: Job): Promise<number> {
  const { simulated, transport, engine } = job;
  let speaks = true;
  try {
    await run(simulated ? simulator({ ranks: simulated }) : tcp({ transport, engine }), (comm) => {
      speaks = simulated !== undefined || comm.rank === 0;
      return sweep(comm, job);
    });
    return 0;
  } catch (error) {
    if (speaks) console.error(`ccl bench: ${(error as Error).message}`);
    return 1;
  }
}
