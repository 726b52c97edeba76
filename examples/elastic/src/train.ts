import { CclError, type Communicator } from '@ccl/core';
import { evaluate, Model, type Report, type Shard, STEPS } from '@ccl/example-spam';

/** Gives undefined if the call failed. */
const attempt = <T>(call: Promise<T>) =>
  call.catch((error) => (error instanceof CclError ? undefined : Promise.reject(error)));

export interface Plan {
  readonly steps?: number;
  /** How many ranks to wait for after a loss. Without it the job goes on with those that are left. */
  readonly size?: number | undefined;
}

/**
 * Trains through the loss of ranks. A call can finish on some ranks and fail on others, so a step counts only once all have
 * agreed that they have its result. Otherwise the survivors admit newcomers, hand them the model, and take it again.
 */
export async function train(
  first: Communicator,
  shardOf: (rank: number, size: number) => Shard,
  beforeStep: (step: number, comm: Communicator) => void,
  { steps = STEPS, size }: Plan = {},
): Promise<Report & { worldRanks: readonly number[] }> {
  const model = new Model();
  /** The next step, which a newcomer does not know yet. */
  let step = first.joined ? -1 : 0;
  let [comm, shard] = [first, shardOf(first.rank, first.size)];

  /** Rank 0 has been in the job longest. */
  async function handOver(): Promise<boolean> {
    const [steps, weights] = [Int32Array.of(step), model.weights.slice()];
    const isDone = await attempt(comm.broadcast([steps, weights]));
    if (!(await comm.agree(isDone !== undefined))) return false;
    if (steps[0] < 0) throw new Error('every rank that had the model has been lost');
    [step, shard] = [steps[0], shardOf(comm.rank, comm.size)];
    model.weights.set(weights);
    return true;
  }

  async function heal(): Promise<void> {
    do {
      const failed = comm;
      comm = await failed.shrink();
      await attempt(failed.close());
      if (size !== undefined) comm = (await attempt(comm.grow({ size, timeoutMs: 60_000 }))) ?? comm;
    } while (!(await handOver()));
  }

  async function together<T>(call: () => Promise<T>): Promise<T> {
    for (;;) {
      const result = await attempt(call());
      if (await comm.agree(result !== undefined)) return result as T;
      await heal();
    }
  }

  if (first.joined && !(await handOver())) await heal();
  for (; step < steps; step++) {
    beforeStep(step, comm);
    const { output } = await together(() => comm.allReduce(model.gradientAt(step, shard), { op: 'avg' }));
    model.descend(output);
  }
  return { ...(await together(() => evaluate(comm, model, shard))), worldRanks: comm.worldRanks };
}
