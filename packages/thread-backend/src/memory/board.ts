import { CclError } from '@ccl/core';
import { WASM_PAGE_BYTES } from '@ccl/core/internal';
import { Layout, LINE_BYTES, RANK_BYTES } from './layout.js';

/** The job's own words. */
enum Job {
  /** Counts the arrivals, closings and losses of ranks. */
  Changes,
  Failures,
  /** The round in the high half, and in the low half the pages of queue memory that it has taken. */
  Taken,
}

/** The words of a rank's record. */
enum Rank {
  Asleep,
  /** Counts the times that it has taken its loans back. It starts the second line. */
  Recalls = 32,
  /** Counts its openings and closings, so it is odd while the rank is open. */
  Phase,
  /** 0 until its worker is lost, and then one more than the bytes of the cause. */
  Lost,
  IsClaimed,
  FailureOrder,
  /** Set once the members have admitted a newcomer. */
  IsAdmitted,
  Cause,
}

const MOST_CAUSE_BYTES = RANK_BYTES - 4 * Rank.Cause;

const alreadyOpen = (rank: number) =>
  new CclError('INVALID_ARGUMENT', `rank ${rank} is already open. Give each worker a handle of its own.`);

/** What a handle says of its job's memory. */
export interface Shared {
  readonly memory: WebAssembly.Memory;
  /** How many the job starts with, and for how many newcomers it has room. */
  readonly ranks: number;
  readonly spare: number;
  readonly heapBytes: number;
}

/**
 * What all threads know of a job's ranks. A worker can die at any instruction, so there is no lock: a word is published
 * only after what it announces has been written. Each time that all ranks open the job is a round.
 */
export class Board {
  readonly layout: Layout;
  readonly buffer: ArrayBufferLike;
  readonly words: Int32Array;

  readonly founders: number;

  constructor({ memory, ranks, spare, heapBytes }: Shared) {
    this.layout = new Layout(ranks + spare, heapBytes);
    this.founders = ranks;
    this.buffer = memory.buffer;
    this.words = new Int32Array(this.buffer);
  }

  get changes(): number {
    return Atomics.load(this.words, Job.Changes);
  }

  /** The round that a rank would arrive in. It throws if the rank cannot open. */
  nextRound(rank: number): number {
    const phase = Atomics.load(this.words, this.indexOf(rank, Rank.Phase));
    const cause = this.causeOfLoss(rank);
    if (cause !== undefined)
      throw new CclError('PEER_LOST', `rank ${rank} is lost for good: ${cause}`, { ranks: [rank] });
    if (phase % 2 === 1) throw alreadyOpen(rank);
    if (rank < this.founders) return phase / 2;
    if (phase > 0)
      throw new CclError(
        'INVALID_ARGUMENT',
        `rank ${rank} has been open before. A newcomer needs a handle that is unused.`,
      );
    const phases = Array.from({ length: this.founders }, (_, each) =>
      Atomics.load(this.words, this.indexOf(each, Rank.Phase)),
    );
    return (Math.max(1, ...phases) - 1) >> 1;
  }

  arrive(rank: number, round: number): void {
    const before = rank < this.founders ? 2 * round : 0;
    if (Atomics.compareExchange(this.words, this.indexOf(rank, Rank.Phase), before, 2 * round + 1) !== before)
      throw alreadyOpen(rank);
    this.announce();
  }

  isOpen(rank: number, round: number): boolean {
    return (
      Atomics.load(this.words, this.indexOf(rank, Rank.Phase)) === 2 * round + 1 &&
      !Atomics.load(this.words, this.indexOf(rank, Rank.Lost))
    );
  }

  /** Whether it is open, and has not been before. Only one worker can then have its buffers. */
  isOpenAtFirst(rank: number): boolean {
    const phase = Atomics.load(this.words, this.indexOf(rank, Rank.Phase));
    return rank < this.founders ? phase === 1 : phase % 2 === 1;
  }

  admit(rank: number): void {
    Atomics.store(this.words, this.indexOf(rank, Rank.IsAdmitted), 1);
  }

  /** Whether it is one of the job's first ranks, or has been admitted. */
  belongs(rank: number): boolean {
    return rank < this.founders || Atomics.load(this.words, this.indexOf(rank, Rank.IsAdmitted)) === 1;
  }

  leave(rank: number): void {
    Atomics.add(this.words, this.indexOf(rank, Rank.Phase), 1);
    this.announce();
  }

  hasArrived(rank: number, round: number): boolean {
    return Atomics.load(this.words, this.indexOf(rank, Rank.Phase)) > 2 * round;
  }

  hasLeft(rank: number, round: number): boolean {
    return Atomics.load(this.words, this.indexOf(rank, Rank.Phase)) > 2 * round + 1;
  }

  /** Only the first cause is kept. Whoever gives it may die while writing it, so a later caller publishes the loss too. */
  markLost(rank: number, cause: string): void {
    const { words } = this;
    const isFirst = Atomics.exchange(words, this.indexOf(rank, Rank.IsClaimed), 1) === 0;
    const text = new Uint8Array(isFirst ? MOST_CAUSE_BYTES : 0);
    const { written } = new TextEncoder().encodeInto(cause, text);
    new Uint8Array(this.buffer).set(text, 4 * this.indexOf(rank, Rank.Cause));
    this.noteFailure(rank);
    this.recall(rank);
    Atomics.compareExchange(words, this.indexOf(rank, Rank.Lost), 0, written + 1);
    this.announce();
  }

  causeOfLoss(rank: number): string | undefined {
    const length = Atomics.load(this.words, this.indexOf(rank, Rank.Lost)) - 1;
    if (length < 0) return undefined;
    const text = new Uint8Array(this.buffer, 4 * this.indexOf(rank, Rank.Cause), length).slice();
    return new TextDecoder().decode(text) || 'its worker has ended';
  }

  /** Gives the place of the rank's first failure among those of all ranks. */
  noteFailure(rank: number): number {
    const next = Atomics.add(this.words, Job.Failures, 1) + 1;
    return Atomics.compareExchange(this.words, this.indexOf(rank, Rank.FailureOrder), 0, next) || next;
  }

  /** Takes back all the buffers that the rank has lent. */
  recall(rank: number): void {
    Atomics.add(this.words, this.indexOf(rank, Rank.Recalls), 1);
  }

  recallsOf(rank: number): number {
    return Atomics.load(this.words, this.indexOf(rank, Rank.Recalls));
  }

  /** From now on, whoever gives the rank something to do wakes it. It must then look once more before it sleeps. */
  doze(rank: number): void {
    Atomics.store(this.words, this.indexOf(rank, Rank.Asleep), 1);
  }

  /** Resolves when the rank is woken. It gives undefined if that has happened since it began to doze. */
  sleep(rank: number): Promise<unknown> | undefined {
    const { async, value } = Atomics.waitAsync(this.words, this.indexOf(rank, Rank.Asleep), 1);
    return async ? value : undefined;
  }

  /** As `sleep`, with the thread blocked. */
  block(rank: number, mostMs: number): void {
    Atomics.wait(this.words, this.indexOf(rank, Rank.Asleep), 1, mostMs);
  }

  wake(rank: number): void {
    const index = this.indexOf(rank, Rank.Asleep);
    if (Atomics.load(this.words, index) === 1) this.rouse(index);
  }

  /** Gives the address of queue memory that no other rank has in this round. It is not zeroed. */
  take(round: number, bytes: number): number {
    const { words, layout } = this;
    const pages = Math.ceil(bytes / WASM_PAGE_BYTES);
    for (;;) {
      const word = Atomics.load(words, Job.Taken);
      const taken = word >>> 16 === (round & 0xffff) ? word & 0xffff : 0;
      const address = layout.queues + taken * WASM_PAGE_BYTES;
      if (address + bytes > layout.heap) {
        const room = `all ${Math.round((layout.heap - layout.queues) / 2 ** 20)} MiB of this job's memory for queues are in use`;
        throw new CclError('LIMIT', `${room}. Have fewer calls pending at once.`);
      }
      if (Atomics.compareExchange(words, Job.Taken, word, (round << 16) | (taken + pages)) === word) return address;
    }
  }

  /** A waker may have died between its two steps, so this does not trust the ranks' flags. */
  private announce(): void {
    Atomics.add(this.words, Job.Changes, 1);
    for (let rank = 0; rank < this.layout.size; rank++) this.rouse(this.indexOf(rank, Rank.Asleep));
  }

  private rouse(index: number): void {
    Atomics.store(this.words, index, 0);
    Atomics.notify(this.words, index);
  }

  private indexOf(rank: number, word: Rank): number {
    return ((LINE_BYTES + rank * RANK_BYTES) >> 2) + word;
  }
}
