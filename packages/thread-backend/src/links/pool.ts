import type { Board } from '../memory/board.js';

/** What has memory that it can give back once a reader has finished with it. */
export interface Holder {
  /** Gives back what it can, and says whether it still holds any. */
  giveBack(): boolean;
}

const STRETCH_BYTES = 256 * 1024;
const LEAST_BYTES = 256;

/** The logarithm of the power of two that holds `bytes`. */
export const sizeOf = (bytes: number): number => 32 - Math.clz32(Math.max(bytes, LEAST_BYTES) - 1);

/**
 * How many buffers of a size are made before any is asked back. Asking reads a line that the reader keeps writing, which
 * costs both ranks a miss in the cache, so it is done for many buffers at once.
 */
const stockOf = (size: number) => Math.min(8, (64 * 1024) >> size);

/** One rank's queue memory. All its queues share the buffers, so it has few more than it has had in flight at once. */
export class Pool {
  private readonly holders: Holder[] = [];
  /** By size, the addresses of the buffers that are free. */
  private readonly free = Array.from({ length: 31 }, (): number[] => []);
  /** By size, how many there are. */
  private readonly carved = this.free.map(() => 0);
  private next = 0;
  private end = 0;

  constructor(
    private readonly board: Board,
    private readonly round: number,
  ) {}

  /** Memory that is kept for the rest of the round. `bytes` is a multiple of a line. It throws `LIMIT` if there is none. */
  carve(bytes: number): number {
    if (this.next + bytes > this.end) {
      const stretch = Math.max(bytes, STRETCH_BYTES);
      this.next = this.board.take(this.round, stretch);
      this.end = this.next + stretch;
    }
    this.next += bytes;
    return this.next - bytes;
  }

  take(size: number): number {
    const free = this.free[size];
    if (free.length === 0 && this.carved[size] >= stockOf(size)) this.sweep();
    if (free.length > 0) return free.pop() as number;
    const address = this.carve(1 << size);
    this.carved[size]++;
    return address;
  }

  give(size: number, address: number): void {
    this.free[size].push(address);
  }

  /** From now on the holder is asked whenever buffers run out, until it holds none. */
  watch(holder: Holder): void {
    this.holders.push(holder);
  }

  private sweep(): void {
    const { holders } = this;
    let kept = 0;
    for (let index = 0; index < holders.length; index++)
      if (holders[index].giveBack()) holders[kept++] = holders[index];
    holders.length = kept;
  }
}
