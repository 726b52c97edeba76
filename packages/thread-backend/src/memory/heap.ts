import type { Board } from './board.js';
import { HEAP_PAGE_BYTES } from './layout.js';

/** The low bits of a page's word are the number of the page after its block, and the high bits are its owner's rank. */
const END_BITS = 22;
const endOf = (word: number) => word & (2 ** END_BITS - 1);
/** The word of a free page has no end, and is one of these. */
const [UNUSED, USED_BEFORE] = [0, 1 << END_BITS];

/** A search that finds no room is made again if it met another thread's claim, which that thread may then have given up. */
const MOST_SEARCHES = 8;

/**
 * The memory of `device.alloc`, as one rank allocates it. All threads share it without a lock: each claims the pages of
 * a block one by one, and lets go of them if another has got in its way. The lowest block that fits is taken, so that
 * memory which the system has backed is used again.
 */
export class Heap {
  private readonly table: Int32Array;
  /** By the logarithm of a number of pages, where a search for that many starts. */
  private readonly hints = new Array<number>(32).fill(0);
  private hasCollided = false;

  constructor(
    private readonly board: Board,
    private readonly rank: number,
  ) {
    const { heapTable, heapBytes } = board.layout;
    this.table = new Int32Array(board.buffer, heapTable, Math.ceil(heapBytes / HEAP_PAGE_BYTES));
  }

  get freeBytes(): number {
    return this.table.reduce((bytes, word) => (endOf(word) > 0 ? bytes : bytes + HEAP_PAGE_BYTES), 0);
  }

  /** The address of a zeroed block, if there is room. */
  allocate(bytes: number): number | undefined {
    const pages = Math.ceil(bytes / HEAP_PAGE_BYTES);
    const size = Math.clz32(pages);
    let first = this.search(this.hints[size], pages);
    for (let left = MOST_SEARCHES; first === undefined && left > 0; left = this.hasCollided ? left - 1 : 0)
      first = this.search(0, pages);
    if (first === undefined) return undefined;
    this.hints[size] = first + pages;
    return this.addressOf(first);
  }

  free(address: number, bytes: number): void {
    const first = (address - this.board.layout.heap) / HEAP_PAGE_BYTES;
    this.release(first, first + Math.ceil(bytes / HEAP_PAGE_BYTES));
    // The block may have joined free pages before it, so each size looks back by its own length.
    for (let size = 0; size < this.hints.length; size++)
      this.hints[size] = Math.max(0, Math.min(this.hints[size], first - 2 ** (32 - size)));
  }

  /** Frees all that the rank has, once its worker has stopped. A peer that is reading a loan finds that it has not held. */
  reclaim(): void {
    const { table, rank } = this;
    this.board.recall(rank);
    for (let page = table.length - 1; page >= 0; page--)
      if (endOf(table[page]) > 0 && table[page] >>> END_BITS === rank) Atomics.store(table, page, USED_BEFORE);
  }

  private search(from: number, pages: number): number | undefined {
    const { table } = this;
    this.hasCollided = false;
    for (let first = from, page = from; first + pages <= table.length; ) {
      const end = endOf(Atomics.load(table, page));
      if (end > 0) first = page = end;
      else if (++page === first + pages) {
        if (this.claim(first, page)) return first;
        this.hasCollided = true;
        page = first;
      }
    }
    return undefined;
  }

  private claim(first: number, end: number): boolean {
    const { table } = this;
    let dirtyEnd = first;
    for (let page = first; page < end; page++) {
      const word = Atomics.load(table, page);
      if (endOf(word) > 0 || Atomics.compareExchange(table, page, word, (this.rank << END_BITS) | end) !== word) {
        this.release(first, page);
        return false;
      }
      if (word !== UNUSED) dirtyEnd = page + 1;
    }
    new Float64Array(this.board.buffer, this.addressOf(first), ((dirtyEnd - first) * HEAP_PAGE_BYTES) / 8).fill(0);
    return true;
  }

  private release(first: number, end: number): void {
    for (let page = end - 1; page >= first; page--) Atomics.store(this.table, page, USED_BEFORE);
  }

  private addressOf(page: number): number {
    return this.board.layout.heap + page * HEAP_PAGE_BYTES;
  }
}
