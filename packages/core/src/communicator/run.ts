import type { Device } from '../data/buffer.js';
import { CclError, invalid, reasonText } from '../errors.js';
import type { Backend, Communicator } from './communicator.js';
import { lifecycleOf } from './lifecycle.js';

/** What each rank runs. */
export type Program<D extends Device, T> = (comm: Communicator<D>) => T | PromiseLike<T>;

/** The key under which the list that a backend opens may have {@link Arrivals}. */
export const ARRIVALS = Symbol.for('@ccl/core/arrivals');

/** The communicators of newcomers in this process, on which `run` starts the program too. One that never comes has none. */
export type Arrivals<D extends Device> = readonly Promise<Communicator<D> | undefined>[];

/** Opens a backend, after checking that it is one. */
export function openBackend<D extends Device>(backend: Backend<D>): Promise<Communicator<D>[]> {
  if (typeof backend?.open !== 'function') throw invalid('backend', 'what simulator() or tcp() returns', backend);
  return backend.open();
}

/** How one rank's program ended. */
export interface Ending<T> {
  readonly result: PromiseSettledResult<T>;
  /** If it failed, the place of that among the failures of all ranks. */
  readonly order: number;
  /** Whether the program saw its world fail. */
  readonly observed: boolean;
  /** Set if closing found a failure. */
  readonly closing: PromiseRejectedResult | undefined;
}

/** Runs a program on one rank, and closes that. `nextFailure` gives a number that grows with each use by any rank. */
export async function runRank<D extends Device, T>(
  comm: Communicator<D>,
  program: Program<D, T>,
  nextFailure: () => number,
): Promise<Ending<T>> {
  const rank = lifecycleOf(comm);
  let result: PromiseSettledResult<T>;
  let order = Infinity;
  try {
    result = { status: 'fulfilled', value: await program(comm) };
  } catch (reason) {
    [result, order] = [{ status: 'rejected', reason }, nextFailure()];
    const own = comm.worldRanks?.[comm.rank] ?? comm.rank;
    rank.crash({ code: 'PEER_LOST', message: `rank ${own} threw: ${textOf(reason)}`, worldRanks: [own] });
  }
  const { observed } = rank;
  const [closed] = await Promise.allSettled([rank.closeAll()]);
  // A rank that the backend has crashed has no result, even if its program got over the errors.
  const { death } = rank;
  if (death && result.status === 'fulfilled') {
    const reason = new CclError(death.code, death.message, { ranks: death.worldRanks });
    [result, order] = [{ status: 'rejected', reason }, nextFailure()];
  }
  return { result, order, observed, closing: closed.status === 'rejected' ? closed : undefined };
}

/** A program may throw anything, even what throws when it is read. */
function textOf(reason: unknown): string {
  try {
    return reasonText(reason);
  } catch {
    return 'a value that cannot be shown';
  }
}

/** What `runSettled` gives. A failure that only closing found counts if no program threw or saw one. */
export function outcomesOf<T>(endings: readonly Ending<T>[]): PromiseSettledResult<T>[] {
  const isKnown = endings.some(({ result, observed }) => observed || result.status === 'rejected');
  return endings.map(({ result, closing }) => (isKnown ? result : (closing ?? result)));
}

/** What `run` gives, or throws. */
export function resultsOf<T>(endings: readonly Ending<T>[]): T[] {
  const [first] = endings.filter(({ result }) => result.status === 'rejected').sort((a, b) => a.order - b.order);
  return (first ? [first.result] : outcomesOf(endings)).map((outcome) => {
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value;
  });
}

async function runAll<D extends Device, T>(backend: Backend<D>, program: Program<D, T>): Promise<Ending<T>[]> {
  if (typeof program !== 'function') throw invalid('program', 'a function', program);
  const comms = await openBackend(backend);
  let failures = 0;
  const runOn = (comm: Communicator<D>) => unlessVanished(comm, () => runRank(comm, program, () => failures++));
  const later = (ARRIVALS in comms ? (comms[ARRIVALS] as Arrivals<D>) : []).map((arrival) =>
    arrival.then(
      async (comm) => (comm ? [await runOn(comm)] : []),
      (reason): Ending<T>[] => [
        { result: { status: 'rejected', reason }, order: failures++, observed: false, closing: undefined },
      ],
    ),
  );
  const endings: (Ending<T> & { isOmitted?: boolean })[] = (await Promise.all([...comms.map(runOn), ...later])).flat();
  const present = endings.filter(({ isOmitted }) => !isOmitted);
  return present.length > 0 ? present : endings;
}

/** The program of a replayed rank whose record ends while it is open may never end. */
async function unlessVanished<T>(
  comm: Communicator,
  start: () => Promise<Ending<T>>,
): Promise<Ending<T> & { isOmitted?: boolean }> {
  const { replay } = lifecycleOf(comm);
  const vanished = replay?.vanished.catch((reason) => {
    const result = { status: 'rejected', reason } as const;
    return { result, order: -1, observed: false, closing: undefined, isOmitted: replay.isOmitted };
  });
  return vanished ? Promise.race([start(), vanished]) : start();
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
  return resultsOf(await runAll(backend, program));
}

/** Like {@link run}, but gives each local rank's outcome. It rejects only if the backend does not open. */
export async function runSettled<D extends Device, T>(
  backend: Backend<D>,
  program: Program<D, T>,
): Promise<PromiseSettledResult<T>[]> {
  return outcomesOf(await runAll(backend, program));
}
