import { LEAST_QUEUE_DEPTH } from '@ccl/core/backend';
import { type Fingerprint, type Outlet, Place } from '@ccl/core/internal';
import type { Board } from '../memory/board.js';
import { LINE_BYTES } from '../memory/layout.js';
import { type Holder, type Pool, sizeOf } from './pool.js';
import type { Shuttles } from './shuttles.js';
import { IN_SHUTTLE, INLINE_BYTES, Queue, Slot } from './slot.js';

/** A ring grows to this before a slot is used again, so that the reader's count is seldom read. */
const LEAST_SLOTS = 16;
/** How many tiles may be in flight. Small ones let a rank that only sends run ahead, and large ones must fit the cache. */
const depthFor = (bytes: number) => (bytes <= 4096 ? LEAST_SLOTS - 2 : bytes <= 65_536 ? 4 : LEAST_QUEUE_DEPTH);
/** A loan keeps its call waiting for the reader, which only saving a longer copy is worth. */
const LEAST_LOAN_BYTES = 4096;

/** What the writer remembers of a slot. */
class Link {
  next: Link = this;
  /** The buffer of its entry, if that is from the pool. Otherwise the size is 0. */
  size = 0;
  address = 0;

  constructor(readonly slot: number) {}
}

const UNMADE = new Link(0);

/** What the writers of one rank share. */
export interface Writing {
  readonly board: Board;
  readonly pool: Pool;
  readonly shuttles: Shuttles;
  readonly rank: number;
  /** Tells the peer of a new queue. */
  publish(peer: number, queue: number): void;
}

/** The writing end of a queue, which takes no memory until it is first used. */
export class Writer implements Outlet, Holder {
  private readonly buffer: ArrayBufferLike;
  private readonly words: Int32Array;
  private queue = 0;
  /** Where the next entry goes, and the oldest that is not known to have been released. */
  private current = UNMADE;
  private oldest = UNMADE;
  private slots = 0;
  private sent = 0;
  private inFlight = 0;
  /** The next entry. */
  private at = 0;
  private bytes = 0;
  private loan = 0;
  /** How many entries must yet be released for the last loan to be over. */
  private untilReturn = 0;
  private isWatched = false;
  private isWaiting = false;

  constructor(
    private readonly writing: Writing,
    private readonly peer: number,
    private readonly number: number,
  ) {
    this.buffer = writing.board.buffer;
    this.words = writing.board.words;
  }

  ready(bytes: number): boolean {
    const depth = depthFor(bytes);
    if (this.inFlight < depth) return true;
    this.reclaim();
    return this.expect(this.inFlight < depth);
  }

  /** It may be called without `ready`, since the ring grows. */
  reserve(bytes: number): Place {
    const link = this.begin(bytes, 0);
    this.at = bytes <= INLINE_BYTES ? 4 * (this.queue + Queue.Draft) : this.bufferFor(link, sizeOf(bytes));
    return new Place(this.buffer, this.at);
  }

  borrow({ buffer, at }: Place, bytes: number): boolean {
    if (bytes < LEAST_LOAN_BYTES || buffer !== this.buffer) return false;
    const { board, rank } = this.writing;
    this.begin(bytes, board.recallsOf(rank) + 1);
    this.at = at;
    return true;
  }

  commit(call: number, { low, high }: Pick<Fingerprint, 'low' | 'high'>): void {
    const { words, current, bytes } = this;
    const { slot, next } = current;
    if (bytes <= INLINE_BYTES) {
      const draft = this.queue + Queue.Draft;
      for (let index = 0; 4 * index < bytes; index++) words[slot + Slot.Data + index] = words[draft + index];
      this.at = 4 * (slot + Slot.Data);
    }
    words[slot + Slot.Next] = next.slot;
    words[slot + Slot.Bytes] = bytes;
    words[slot + Slot.Address] = this.at;
    words[slot + Slot.Call] = call;
    words[slot + Slot.Low] = low;
    words[slot + Slot.High] = high;
    words[slot + Slot.Loan] = this.loan;
    this.sent = (this.sent + 1) | 0;
    Atomics.store(words, slot, this.sent);
    this.writing.board.wake(this.peer);
    this.current = next;
    this.inFlight++;
    if (this.loan > 0) this.untilReturn = this.inFlight;
    this.loan = 0;
  }

  isReturned(): boolean {
    if (this.untilReturn > 0) this.reclaim();
    return this.expect(this.untilReturn === 0);
  }

  giveBack(): boolean {
    this.reclaim();
    this.isWatched = this.inFlight > 0 || this.current.size > 0;
    return this.isWatched;
  }

  /** Asks to be woken unless a wait is over. A rank always looks again before it sleeps, so it misses no release. */
  private expect(isOver: boolean): boolean {
    if (this.isWaiting === isOver) Atomics.store(this.words, this.queue + Queue.IsAwaited, isOver ? 0 : 1);
    this.isWaiting = !isOver;
    return isOver;
  }

  /** Makes sure of a slot for this entry, and of a free one after it. */
  private begin(bytes: number, loan: number): Link {
    if (this.queue === 0) this.make();
    const { current } = this;
    if (current.next === this.oldest && this.slots >= LEAST_SLOTS) this.reclaim();
    if (current.next === this.oldest) {
      const added = this.newLink(this.writing.pool.carve(LINE_BYTES));
      added.next = current.next;
      current.next = added;
    }
    // A call that failed may have reserved a buffer and not sent it.
    this.empty(current);
    if (this.loan === IN_SHUTTLE) this.writing.shuttles.keep(sizeOf(this.bytes), this.at);
    this.bytes = bytes;
    this.loan = loan;
    return current;
  }

  private bufferFor(link: Link, size: number): number {
    const { pool, shuttles } = this.writing;
    const shuttle = shuttles.take(size);
    if (shuttle !== 0) {
      this.loan = IN_SHUTTLE;
      return shuttle;
    }
    link.address = pool.take(size);
    link.size = size;
    if (!this.isWatched) pool.watch(this);
    this.isWatched = true;
    return link.address;
  }

  private make(): void {
    const { words, writing } = this;
    const address = writing.pool.carve(3 * LINE_BYTES);
    this.queue = address >>> 2;
    this.current = this.oldest = this.newLink(address + 4 * Queue.FirstSlot);
    words[this.queue + Queue.Released] = words[this.queue + Queue.IsAwaited] = 0;
    words[this.queue + Queue.Number] = this.number;
    writing.publish(this.peer, this.queue);
  }

  private newLink(address: number): Link {
    // An earlier round may have left any number there.
    this.words[address >>> 2] = this.sent;
    this.slots++;
    return new Link(address >>> 2);
  }

  private reclaim(): void {
    const unread = (this.sent - Atomics.load(this.words, this.queue + Queue.Released)) | 0;
    for (; this.inFlight > unread; this.inFlight--) {
      this.empty(this.oldest);
      this.oldest = this.oldest.next;
      if (this.untilReturn > 0) this.untilReturn--;
    }
  }

  private empty(link: Link): void {
    if (link.size === 0) return;
    this.writing.pool.give(link.size, link.address);
    link.size = 0;
  }
}
