import { CclError } from '@ccl/core';
import { type BackendOptions, type Settings, settingsOf } from '@ccl/core/backend';
import { checkInteger, invalid, parseBytes, readOptions, reasonText, WASM_PAGE_BYTES } from '@ccl/core/internal';
import { Board, type Shared } from './memory/board.js';
import { Heap } from './memory/heap.js';
import { Layout, MOST_HEAP_BYTES, MOST_RANKS } from './memory/layout.js';
import { checkAvailable, parallelism } from './runtime.js';

/** The options of a job on threads. */
export interface ThreadJobOptions extends BackendOptions {
  /** At most 1,024. The default is the machine's parallelism. */
  readonly ranks?: number | undefined;
  /** For how many newcomers the job has room. They count towards the 1,024. The default is none. */
  readonly newcomers?: number | undefined;
  /** What all ranks together may have from `device.alloc`, such as `2 ** 28` or `'256M'`. It is 1 GiB by default, and 3 at most. */
  readonly heapBytes?: number | string | undefined;
}

/** One rank's place in a job. It can be posted to a worker, and opened any number of times, one after another. */
export interface ThreadHandle {
  readonly rank: number;
  readonly ranks: number;
}

/** A job for workers that you start yourself. */
export interface ThreadJob {
  /** By rank. */
  readonly handles: readonly ThreadHandle[];
  /** Each can be opened once, at any time, and then waits for `grow`. Their ranks follow those of `handles`. */
  readonly newcomers: readonly ThreadHandle[];
  /**
   * Says that a rank's worker has stopped, and why, so that the others' calls reject with `PEER_LOST`. In a job with
   * `newcomers`, it frees the device buffers of a rank that was open for the first time.
   */
  lost(rank: number, cause?: unknown): void;
}

/** It changes with the layout of the memory, so that two releases never share a job. */
const FORMAT = '@ccl/thread-backend 2';

export interface Handle extends ThreadHandle, Shared {
  readonly format: typeof FORMAT;
  readonly id: string;
  readonly settings: Settings;
}

export const JOB_OPTIONS = ['ranks', 'newcomers', 'heapBytes', 'timeoutMs', 'maxMessageBytes'];

export function checkHandle(handle: unknown): Handle {
  if ((handle as Partial<Handle> | undefined)?.format === FORMAT) return handle as Handle;
  throw invalid('handle', 'one of the handles of a threadJob() of this release', handle);
}

function heapBytesOf(given: unknown): number {
  const bytes = typeof given === 'string' ? parseBytes(given) : given;
  if (bytes === undefined) throw invalid('heapBytes', "a size, such as 1048576 or '256M'", given);
  return checkInteger('heapBytes', bytes, 0, MOST_HEAP_BYTES);
}

function newMemory({ bytes }: Layout): WebAssembly.Memory {
  const pages = bytes / WASM_PAGE_BYTES;
  try {
    return new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
  } catch (cause) {
    const remedy =
      'Lower heapBytes, or lift any limit on address space. A job can be opened again in place of a new one.';
    throw new CclError('LIMIT', `cannot reserve ${bytes} bytes of shared memory: ${reasonText(cause)}. ${remedy}`, {
      cause,
    });
  }
}

/**
 * Makes the memory of a job, for workers from a pool or a bundler. The main thread may be a rank too.
 *
 * @example
 * ```ts
 * const job = threadJob({ ranks: 4 });
 * for (const handle of job.handles) {
 *   new Worker('./rank.js', { workerData: handle }).on('exit', () => job.lost(handle.rank));
 * }
 * ```
 */
export function threadJob(options?: ThreadJobOptions): ThreadJob {
  checkAvailable();
  const given = readOptions(options, JOB_OPTIONS);
  const ranks = checkInteger('ranks', given.ranks ?? parallelism(), 1, MOST_RANKS);
  const [heapBytes, settings] = [heapBytesOf(given.heapBytes ?? 2 ** 30), settingsOf(given)];
  const spare = checkInteger('newcomers', given.newcomers ?? 0, 0, MOST_RANKS - ranks);
  const shared = { memory: newMemory(new Layout(ranks + spare, heapBytes)), ranks, spare, heapBytes };
  const [board, id] = [new Board(shared), crypto.randomUUID()];
  const all = Array.from(
    { length: ranks + spare },
    (_, rank): Handle => ({ format: FORMAT, id, rank, settings, ...shared }),
  );
  return {
    handles: all.slice(0, ranks),
    newcomers: all.slice(ranks),
    lost(rank, cause) {
      const text = cause === undefined ? 'its worker has ended' : reasonText(cause);
      board.markLost(checkInteger('rank', rank, 0, all.length - 1), text);
      if (spare > 0 && board.isOpenAtFirst(rank)) new Heap(board, rank).reclaim();
    },
  };
}
