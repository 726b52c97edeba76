import type { Device } from '../data/buffer.js';
import { CclError, invalid, reasonText } from '../errors.js';
import type { Backend, Communicator } from './communicator.js';
import { lifecycleOf } from './lifecycle.js';

/** What each rank runs. */
export type Program<D extends Device, T> = (comm: Communicator<D>) => T | PromiseLike<T>;

/** Opens a backend, after checking that it is one. */
export function openBackend<D extends Device>(backend: Backend<D>): Promise<Communicator<D>[]> {
  if (typeof backend?.open !== 'function') throw invalid('backend', 'what simulator() or tcp() returns', backend);
  return backend.open();
}

async function runAll<D extends Device, T>(backend: Backend<D>, program: Program<D, T>) {
  if (typeof program !== 'function') throw invalid('program', 'a function', program);
  const comms = await openBackend(backend);
  const thrown: unknown[] = [];
  const unobserved = new Map<number, unknown>();
  let observed = false;

  const results = await Promise.allSettled(
    comms.map(async (comm, index) => {
      const rank = lifecycleOf(comm);
      let result: T;
      try {
        result = await program(comm);
      } catch (error) {
        thrown.push(error);
        rank.crash({
          code: 'PEER_LOST',
          message: `rank ${comm.rank} threw: ${reasonText(error)}`,
          worldRanks: [comm.rank],
        });
        throw error;
      } finally {
        observed ||= rank.observed;
        await rank.closeAll().catch((error) => unobserved.set(index, error));
      }
      // A rank that the backend has crashed has no result, even if its program got over the errors.
      const { death } = rank;
      if (!death) return result;
      thrown.push(new CclError(death.code, death.message, { ranks: death.worldRanks }));
      throw thrown.at(-1);
    }),
  );
  // Whatever else has gone wrong with a rank must not pass for a result.
  if (thrown.length === 0) for (const result of results) if (result.status === 'rejected') thrown.push(result.reason);
  if (thrown.length > 0 || observed) return { results, errors: thrown };
  for (const [index, reason] of unobserved) results[index] = { status: 'rejected', reason };
  return { results, errors: [...unobserved.values()] };
}

/**
 * Opens the backend, runs the program on each rank in this process, closes each as its program ends, and gives the
 * results in rank order. A program that throws ends its rank as a crash would. Once all have ended, this rejects with
 * the earliest error, or with a failure that no program observed.
 *
 * @example
 * ```ts
 * const sums = await run(simulator({ ranks: 3 }), async (comm) => {
 *   const { output } = await comm.allReduce(Int32Array.of(comm.rank));
 *   return output[0];
 * }); // [3, 3, 3]
 * ```
 */
export async function run<D extends Device, T>(backend: Backend<D>, program: Program<D, T>): Promise<T[]> {
  const { results, errors } = await runAll(backend, program);
  if (errors.length > 0) throw errors[0];
  return results.map((result) => (result as PromiseFulfilledResult<T>).value);
}

/** Like {@link run}, but gives each local rank's outcome. It rejects only if the backend does not open. */
export async function runSettled<D extends Device, T>(
  backend: Backend<D>,
  program: Program<D, T>,
): Promise<PromiseSettledResult<T>[]> {
  return (await runAll(backend, program)).results;
}
