import { CclError, type Communicator } from '@ccl/core';
import { evaluate, Model, type Report, type Shard, STEPS } from '@ccl/example-spam';

/** Gives undefined if the call failed. */
const attempt = <T>(call: Promise<T>) =>
  call.catch((error) => (error instanceof CclError ? undefined : Promise.reject(error)));

/**
 * Trains on whichever ranks are left. A call can finish on some ranks and fail on others, so a step counts only once
 * all have agreed that they have its result. Otherwise the survivors share out the data anew, and take it again.
 */
export async function train(
  first: Communicator,
  shardOf: (rank: number, size: number) => Shard,
  beforeStep: (step: number, comm: Communicator) => void,
  steps = STEPS,
): Promise<Report & { worldRanks: readonly number[] }> {
  const model = new Model();
  let [comm, shard] = [first, shardOf(first.rank, first.size)];

  async function together<T>(call: () => Promise<T>): Promise<T> {
    for (;;) {
      const result = await attempt(call());
      if (await comm.agree(result !== undefined)) return result as T;
      comm = await comm.shrink();
      shard = shardOf(comm.rank, comm.size);
    }
  }

  for (let step = 0; step < steps; step++) {
    beforeStep(step, comm);
    const { output } = await together(() => comm.allReduce(model.gradientAt(step, shard), { op: 'avg' }));
    model.descend(output);
  }
  return { ...(await together(() => evaluate(comm, model, shard))), worldRanks: comm.worldRanks };
}
