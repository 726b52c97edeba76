import { realTimeMs } from '@ccl/core/internal';
import type { Board } from './memory/board.js';

/** The longest that work which keeps moving may keep the thread. */
const SLICE_MS = 2;
/** The clock is read once in this many rounds. */
const ROUNDS_PER_LOOK = 8;
/** A wait that is to be shorter than this is not worth blocking for. */
const LEAST_BLOCK_MS = 0.02;

/** Why a loop ends: nothing has moved for its limit, or it has had the thread for long enough. */
export type End = 'idle' | 'busy';

/**
 * Times a rank's loops over its queues. A rank with a core to itself spins. Blocking would be worse, since the system
 * tends to wake a thread on its waker's core and leave the two there.
 */
export class Pace {
  private limitMs = 0;
  private rounds = 0;
  private startMs = 0;
  private movedMs = 0;
  private isMoving = false;
  private isDozing = false;

  /** With `blocks`, the rank gives up its core while it waits, which a thread can do in no other way. */
  constructor(
    private readonly board: Board,
    private readonly rank: number,
    private readonly blocks: boolean,
  ) {}

  /** Starts a loop that gives up once nothing has moved for `limitMs`. */
  begin(limitMs: number): void {
    this.limitMs = limitMs;
    this.rounds = this.startMs = 0;
    this.isMoving = true;
    this.isDozing = false;
  }

  /** Called after each round. */
  next(hasMoved: boolean): End | undefined {
    if (hasMoved) this.isMoving = true;
    else if (this.limitMs === 0) return 'idle';
    else if (this.blocks) return this.look();
    return ++this.rounds % ROUNDS_PER_LOOK === 0 ? this.look() : undefined;
  }

  private look(): End | undefined {
    const nowMs = realTimeMs();
    this.startMs ||= nowMs;
    if (this.isMoving) {
      this.isMoving = this.isDozing = false;
      this.movedMs = nowMs;
      return nowMs - this.startMs > SLICE_MS ? 'busy' : undefined;
    }
    const leftMs = this.limitMs - (nowMs - this.movedMs);
    if (leftMs <= (this.blocks ? LEAST_BLOCK_MS : 0)) return 'idle';
    if (!this.blocks) return undefined;
    // There is one more round between dozing and blocking.
    if (this.isDozing) this.board.block(this.rank, leftMs);
    else this.board.doze(this.rank);
    this.isDozing = !this.isDozing;
    return undefined;
  }
}
