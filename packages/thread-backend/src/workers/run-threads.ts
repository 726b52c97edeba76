import { CclError } from '@ccl/core';
import { checkInteger, type Ending, invalid, outcomesOf, readOptions, reasonText, resultsOf } from '@ccl/core/internal';
import { checkHandle, type Handle, JOB_OPTIONS, type ThreadJobOptions, threadJob } from '../job.js';
import { Board } from '../memory/board.js';
import { Heap } from '../memory/heap.js';
import { MOST_RANKS } from '../memory/layout.js';
import { node } from '../runtime.js';
import { nodeStarter } from './node-starter.js';
import { mapReasons, type Report } from './rank.js';
import type { Started, Starter } from './starter.js';
import { type Thrown, unpack } from './thrown.js';
import { webStarter } from './web-starter.js';

/** The options of {@link runThreads}. */
export interface RunThreadsOptions extends Omit<ThreadJobOptions, 'newcomers'> {
  /**
   * How many times in all a rank that fails is replaced by a newcomer. Use it with `runThreadsSettled`, which gives the
   * newcomers' outcomes after those of the first ranks.
   */
  readonly restart?: number | undefined;
  /** The program's second argument. Each rank gets a structured clone of it. */
  readonly data?: unknown;
}

const failureOf = (handle: Handle, reason: unknown): Ending<unknown> => ({
  result: { status: 'rejected', reason },
  order: new Board(handle).noteFailure(handle.rank),
  observed: false,
  closing: undefined,
});

/** Starts a worker for each rank, and waits until none is left. */
class Crew {
  private readonly workers: Started[] = [];
  /** Set if some rank has not started, in which case no program runs. */
  private failure: { readonly error: unknown } | undefined;

  constructor(
    private readonly starter: Starter,
    private readonly url: string,
    private readonly data: unknown,
    private readonly spare: Handle[],
  ) {}

  async run(handles: readonly Handle[]): Promise<Ending<unknown>[]> {
    const endings: Ending<unknown>[] = [];
    let running = handles.length;
    const keepUp = async (first: Handle) => {
      for (let handle: Handle | undefined = first; handle; ) {
        const ending: Ending<unknown> | undefined = await this.supervise(handle);
        if (ending) endings[handle.rank] = ending;
        const board: Board = new Board(handle);
        const isReplaced: boolean = ending?.result.status === 'rejected' && board.belongs(handle.rank) && running > 1;
        if (isReplaced && this.spare.length > 0) new Heap(board, handle.rank).reclaim();
        handle = isReplaced ? this.spare.shift() : undefined;
      }
      running--;
    };
    await Promise.all(handles.map(keepUp));
    if (this.failure) throw this.failure.error;
    return endings;
  }

  private async supervise(handle: Handle): Promise<Ending<unknown> | undefined> {
    let ending: Ending<unknown> | undefined;
    const worker = this.start(handle, (report) => {
      if ('ending' in report) ending = mapReasons(report.ending, (reason) => unpack(reason as Thrown));
      else if (handle.rank < handle.ranks) return this.giveUp(unpack(report.unstarted));
      else ending = failureOf(handle, unpack(report.unstarted));
      worker?.terminate();
    });
    const stop = await worker?.stopped;
    if (!stop || ending || this.failure) return ending;
    const { rank } = handle;
    const board = new Board(handle);
    const reason = stop.thrown
      ? stop.thrown.error
      : new CclError('PEER_LOST', `rank ${rank} is lost: ${board.causeOfLoss(rank) ?? stop.cause}`, { ranks: [rank] });
    if (rank < handle.ranks && !board.hasArrived(rank, 0)) return void this.giveUp(reason);
    board.markLost(rank, stop.cause);
    return failureOf(handle, reason);
  }

  private start(handle: Handle, onReport: (report: Report) => void): Started | undefined {
    if (this.failure) return undefined;
    try {
      const worker = this.starter.start({ handle, url: this.url, data: this.data }, onReport);
      this.workers.push(worker);
      return worker;
    } catch (cause) {
      const text = `data cannot be posted to a worker: ${reasonText(cause)}`;
      const isData = (cause as Error | undefined)?.name === 'DataCloneError';
      return void this.giveUp(isData ? new CclError('INVALID_ARGUMENT', text, { cause }) : cause);
    }
  }

  private giveUp(error: unknown): void {
    this.failure ??= { error };
    for (const worker of this.workers) worker.terminate();
  }
}

async function runAll<T>(program: unknown, options: unknown): Promise<Ending<T>[]> {
  if (typeof program !== 'string' && !(program instanceof URL))
    throw invalid('program', "the URL or path of a module, such as new URL('./program.js', import.meta.url)", program);
  const {
    data,
    restart = 0,
    ...rest
  } = readOptions(options, [...JOB_OPTIONS.filter((name) => name !== 'newcomers'), 'data', 'restart']);
  const job = threadJob({ ...rest, newcomers: checkInteger('restart', restart, 0, MOST_RANKS) });
  const [handles, spare] = [job.handles.map(checkHandle), job.newcomers.map(checkHandle)];
  const starter = node ? nodeStarter(node) : webStarter;
  return (await new Crew(starter, starter.locate(String(program)), data, spare).run(handles)) as Ending<T>[];
}

/**
 * Starts a worker for each rank, which calls the default export of the module `program` with its communicator and `data`.
 * It gives what each returned, in rank order, once no worker is left. It rejects as `run` does, with the worker's own stack.
 *
 * @example
 * ```ts
 * // program.js has `export default async (comm, data) => …`.
 * const results = await runThreads(new URL('./program.js', import.meta.url), { ranks: 4, data: 1000 });
 * ```
 */
export async function runThreads<T = unknown>(program: URL | string, options?: RunThreadsOptions): Promise<T[]> {
  return resultsOf(await runAll<T>(program, options));
}

/** Like {@link runThreads}, but gives each rank's outcome. It rejects only if the job does not start. */
export async function runThreadsSettled<T = unknown>(
  program: URL | string,
  options?: RunThreadsOptions,
): Promise<PromiseSettledResult<T>[]> {
  return outcomesOf(await runAll<T>(program, options));
}
