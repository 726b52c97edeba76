import type { Inlet } from '@ccl/core/internal';
import type { Board } from '../memory/board.js';
import { LINE_BYTES } from '../memory/layout.js';
import { Queue, Slot } from './slot.js';

/** The reading end of a queue. Places in the memory's words are called indices, and places in its bytes addresses. */
export class Reader implements Inlet {
  readonly buffer: ArrayBufferLike;
  at = 0;
  byteLength = 0;
  call = 0;
  low = 0;
  high = 0;
  private readonly words: Int32Array;
  /** Both are 0 until the writer has made the queue. */
  private queue = 0;
  private slot = 0;
  private released = 0;
  private isPeeked = false;

  /** `discover` looks for the queues that the peer has made, and connects their readers. */
  constructor(
    private readonly board: Board,
    private readonly peer: number,
    private readonly discover: (peer: number) => void,
  ) {
    this.buffer = board.buffer;
    this.words = board.words;
  }

  connect(queue: number): void {
    this.queue = queue;
    this.slot = queue + LINE_BYTES / 4;
  }

  peek(): boolean {
    if (this.isPeeked) return true;
    if (this.slot === 0) this.discover(this.peer);
    const { words, slot } = this;
    if (slot === 0 || Atomics.load(words, slot) !== ((this.released + 1) | 0)) return false;
    this.at = words[slot + Slot.Address] >>> 0;
    this.byteLength = words[slot + Slot.Bytes];
    this.call = words[slot + Slot.Call];
    this.low = words[slot + Slot.Low];
    this.high = words[slot + Slot.High];
    this.isPeeked = true;
    return true;
  }

  hasHeld(): boolean {
    const loan = this.words[this.slot + Slot.Loan];
    return loan === 0 || loan === this.board.recallsOf(this.peer) + 1;
  }

  /** The writer may be waiting for room, or for its loan. */
  release(): void {
    this.releaseQuietly();
    this.board.wake(this.peer);
  }

  releaseQuietly(): void {
    this.isPeeked = false;
    this.slot = this.words[this.slot + Slot.Next];
    this.released = (this.released + 1) | 0;
    Atomics.store(this.words, this.queue + Queue.Released, this.released);
  }
}
