import type { Communicator } from '@ccl/core';
import type { Shard } from './corpus.js';
import { evaluate, Model, type Report, STEPS } from './model.js';

export interface TimedReport extends Report {
  readonly seconds: number;
  readonly transports: readonly string[];
}

/** Data-parallel SGD: each rank has a share of every batch, and one all-reduce joins them. */
export async function train(comm: Communicator, shard: Shard, onStep: (done: number) => void): Promise<TimedReport> {
  const model = new Model();
  await comm.barrier();
  const start = performance.now();

  for (let step = 0; step < STEPS; step++) {
    const { output } = await comm.allReduce(model.gradientAt(step, shard), { op: 'avg', label: 'gradient' });
    model.descend(output);
    onStep(step + 1);
  }

  const seconds = (performance.now() - start) / 1000;
  return { ...(await evaluate(comm, model, shard)), seconds, transports: comm.info.transports };
}
