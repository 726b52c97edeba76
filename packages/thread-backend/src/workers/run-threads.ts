import { CclError } from '@ccl/core';
import { type Ending, invalid, outcomesOf, readOptions, reasonText, resultsOf } from '@ccl/core/internal';
import { checkHandle, type Handle, JOB_OPTIONS, type ThreadJobOptions, threadJob } from '../job.js';
import { Board } from '../memory/board.js';
import { node } from '../runtime.js';
import { nodeStarter } from './node-starter.js';
import { mapReasons, type Report } from './rank.js';
import type { Started, Starter } from './starter.js';
import { type Thrown, unpack } from './thrown.js';
import { webStarter } from './web-starter.js';

/** The options of {@link runThreads}. */
export interface RunThreadsOptions extends ThreadJobOptions {
  /** The program's second argument. Each rank gets a structured clone of it. */
  readonly data?: unknown;
}

/** Starts a worker for each rank, and waits until none is left. */
class Crew {
  private readonly workers: Started[] = [];
  /** Set if some rank has not started, in which case no program runs. */
  private failure: { readonly error: unknown } | undefined;

  constructor(
    private readonly starter: Starter,
    private readonly url: string,
    private readonly data: unknown,
  ) {}

  async run(handles: readonly Handle[]): Promise<Ending<unknown>[]> {
    const endings = await Promise.all(handles.map((handle) => this.supervise(handle)));
    if (this.failure) throw this.failure.error;
    return endings as Ending<unknown>[];
  }

  private async supervise(handle: Handle): Promise<Ending<unknown> | undefined> {
    let ending: Ending<unknown> | undefined;
    const worker = this.start(handle, (report) => {
      if ('unstarted' in report) return this.giveUp(unpack(report.unstarted));
      ending = mapReasons(report.ending, (reason) => unpack(reason as Thrown));
      worker?.terminate();
    });
    const stop = await worker?.stopped;
    if (!stop || ending || this.failure) return ending;
    const { rank } = handle;
    const board = new Board(handle);
    const reason = stop.thrown
      ? stop.thrown.error
      : new CclError('PEER_LOST', `rank ${rank} is lost: ${board.causeOfLoss(rank) ?? stop.cause}`, { ranks: [rank] });
    if (!board.hasArrived(rank, 0)) return void this.giveUp(reason);
    board.markLost(rank, stop.cause);
    return {
      result: { status: 'rejected', reason },
      order: board.noteFailure(rank),
      observed: false,
      closing: undefined,
    };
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
  const { data, ...jobOptions } = readOptions(options, [...JOB_OPTIONS, 'data']);
  const handles = threadJob(jobOptions).handles.map(checkHandle);
  const starter = node ? nodeStarter(node) : webStarter;
  return (await new Crew(starter, starter.locate(String(program)), data).run(handles)) as Ending<T>[];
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
