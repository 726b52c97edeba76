import { type Inlet, NOWHERE, Place } from '@ccl/core/internal';
import type { Board } from '../memory/board.js';
import { sizeOf } from './pool.js';
import type { Shuttles } from './shuttles.js';
import { IN_SHUTTLE, Queue, Slot } from './slot.js';

/** The reading end of a queue. A queue and a slot are known by the index of their first word. */
export class Reader implements Inlet {
  place = NOWHERE;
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
    private readonly shuttles: Shuttles,
    private readonly peer: number,
    private readonly discover: (peer: number) => void,
  ) {
    this.words = board.words;
  }

  connect(queue: number): void {
    this.queue = queue;
    this.slot = queue + Queue.FirstSlot;
  }

  peek(): boolean {
    if (this.isPeeked) return true;
    if (this.slot === 0) this.discover(this.peer);
    const { words, slot } = this;
    if (slot === 0 || Atomics.load(words, slot) !== ((this.released + 1) | 0)) return false;
    this.place = new Place(this.board.buffer, words[slot + Slot.Address] >>> 0);
    this.byteLength = words[slot + Slot.Bytes];
    this.call = words[slot + Slot.Call];
    this.low = words[slot + Slot.Low];
    this.high = words[slot + Slot.High];
    this.isPeeked = true;
    return true;
  }

  hasHeld(): boolean {
    const loan = this.words[this.slot + Slot.Loan];
    return loan <= 0 || loan === this.board.recallsOf(this.peer) + 1;
  }

  release(): void {
    const { words, queue } = this;
    this.isPeeked = false;
    if (words[this.slot + Slot.Loan] === IN_SHUTTLE) this.shuttles.keep(sizeOf(this.byteLength), this.place.at);
    this.slot = words[this.slot + Slot.Next];
    this.released = (this.released + 1) | 0;
    Atomics.store(words, queue + Queue.Released, this.released);
    if (Atomics.load(words, queue + Queue.IsAwaited) === 1) this.board.wake(this.peer);
  }
}
