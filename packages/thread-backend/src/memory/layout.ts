import { WASM_PAGE_BYTES } from '@ccl/core/internal';

const MIB = 2 ** 20;

/** What one core writes is kept this far from what another does. Processors fetch cache lines in pairs. */
export const LINE_BYTES = 128;
export const RANK_BYTES = 4 * LINE_BYTES;
export const HEAP_PAGE_BYTES = 1024;

export const MOST_RANKS = 1024;
/** A WebAssembly memory has at most 4 GiB, and the queues need some of that. */
export const MOST_HEAP_BYTES = 3072 * MIB;
const MOST_BYTES = 2 ** 32 - WASM_PAGE_BYTES;

const roundUp = (bytes: number, unit: number) => Math.ceil(bytes / unit) * unit;

/** The addresses of the parts of a job's memory, in order. The system backs a page only once it is written. */
export class Layout {
  /** For each reader and writer, the latest of their queues. Before it are a line for the job and a record for each rank. */
  readonly pairs: number;
  /** A word for each page of the heap. */
  readonly heapTable: number;
  readonly queues: number;
  readonly heap: number;
  /** The kernels may read a little past the heap's end, so there is more. */
  readonly bytes: number;

  constructor(
    readonly size: number,
    readonly heapBytes: number,
  ) {
    const heapRoom = roundUp(heapBytes, WASM_PAGE_BYTES) + WASM_PAGE_BYTES;
    this.pairs = LINE_BYTES + size * RANK_BYTES;
    this.heapTable = this.pairs + 8 * size * size;
    this.queues = roundUp(this.heapTable + (4 * heapRoom) / HEAP_PAGE_BYTES, WASM_PAGE_BYTES);
    this.heap = Math.min(this.queues + 256 * MIB + size * size * MIB, MOST_BYTES - heapRoom);
    this.bytes = this.heap + heapRoom;
  }
}
