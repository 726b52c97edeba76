import type { Polling } from '@ccl/core/backend';
import {
  afterTurn,
  type Compiled,
  type Inline,
  type Kernels,
  type Routine,
  Runner,
  realTimeMs,
} from '@ccl/core/internal';
import type { Links } from './links/links.js';
import type { Mail } from './links/mail.js';
import type { Roll } from './roll.js';

/** How long a waiting rank polls at most. It covers a peer that is late by a short stretch of computing. */
const LONGEST_SPIN_MS = 2;
/** How long a new call waits for its peers before it becomes pending, which costs as much as a whole small call. */
const INLINE_WAIT_MS = 0.05;
/** The longest that work which keeps moving may keep the thread. */
const SLICE_MS = 2;
/** The clock is read once in this many rounds. */
const ROUNDS_PER_LOOK = 8;

/**
 * Moves one rank's work and mail, on its own thread. At all times either the rank is asleep on its word of the board, or
 * a turn of the event loop is due. So it learns of whatever comes, even after core has stopped polling.
 */
export class Engine implements Polling {
  readonly longestSpinMs: number;
  private readonly runner: Runner;
  private wakeCore = (): void => {};
  private isSleeping = false;
  private isDue = false;
  private isStopped = false;
  /** Core may poll while it handles a message. Later messages and losses must then wait until it has finished. */
  private isDelivering = false;

  /** A rank that `isCrowded` has no core to itself, so its polling would only hold up a peer. */
  constructor(
    private readonly links: Links,
    kernels: Kernels,
    private readonly mail: Mail,
    private readonly roll: Roll,
    isCrowded: boolean,
  ) {
    this.longestSpinMs = isCrowded ? 0 : LONGEST_SPIN_MS;
    // New work has gone as far as it can, or is behind other work. Either way, only a peer can unblock it.
    this.runner = new Runner(links, kernels, () => {});
  }

  compile(routine: Routine): Compiled {
    return this.runner.compile(routine, this.inline);
  }

  listen(wake: () => void): void {
    this.wakeCore = wake;
    this.turnSoon();
  }

  poll(spinMs: number): 'heard' | 'idle' | 'busy' {
    const { runner, mail } = this;
    const { settled } = runner;
    let [startMs, movedMs, isMoving, hasMoved] = [0, 0, false, false];
    for (let round = 1; !this.isStopped; round++) {
      if (this.deliver()) return 'heard';
      if (runner.advance()) {
        if (runner.settled !== settled) return 'heard';
        isMoving = hasMoved = true;
      } else if (this.roll.hasChanged && !this.isDelivering) {
        this.roll.call(() => mail.sender() >= 0);
        return 'heard';
      } else if (spinMs === 0) break;
      if (round % ROUNDS_PER_LOOK !== 0) continue;
      const nowMs = realTimeMs();
      startMs ||= nowMs;
      if (isMoving || movedMs === 0) movedMs = nowMs;
      else if (nowMs - movedMs >= spinMs) break;
      if (nowMs - startMs > SLICE_MS) {
        this.turnSoon();
        return 'busy';
      }
      isMoving = false;
    }
    // Progress renews core's patience, as an envelope would.
    return hasMoved && spinMs > 0 ? 'heard' : 'idle';
  }

  rest(): void {
    if (this.isDue || this.isStopped) return;
    const { board, rank } = this.links;
    board.doze(rank);
    const isBusy = this.mail.sender() >= 0 || this.runner.advance() || this.roll.hasChanged;
    if (!isBusy) this.isSleeping ||= board.sleep(rank)?.then(this.onWoken) !== undefined;
    if (isBusy || !this.isSleeping) this.turnSoon();
  }

  /** Drops all work, and takes back its loans. */
  cancel(): void {
    this.runner.cancel();
    this.links.board.recall(this.links.rank);
  }

  stop(): void {
    this.isStopped = true;
    this.cancel();
  }

  private deliver(): boolean {
    const sender = this.isDelivering ? -1 : this.mail.sender();
    if (sender < 0) return false;
    this.isDelivering = true;
    try {
      this.mail.receive(sender);
    } finally {
      this.isDelivering = false;
    }
    return true;
  }

  private readonly inline: Inline = (run, { yields }) => {
    const waits = !yields && this.longestSpinMs > 0 && this.runner.isIdle;
    let [startMs, movedMs, isMoving] = [0, 0, true];
    for (let round = 1; !run.done && !run.fault; round++) {
      if (run.advance()) isMoving = true;
      else if (!waits) break;
      if (round % ROUNDS_PER_LOOK !== 0) continue;
      const nowMs = realTimeMs();
      startMs ||= nowMs;
      if (isMoving) movedMs = nowMs;
      else if (nowMs - movedMs > INLINE_WAIT_MS) break;
      if (nowMs - startMs > SLICE_MS) return this.turnSoon();
      isMoving = false;
    }
    if (run.fault) this.turnSoon();
  };

  private turnSoon(): void {
    if (!this.isDue) afterTurn(this.onTurn);
    this.isDue = true;
  }

  private readonly onTurn = (): void => {
    this.isDue = false;
    this.serve();
  };

  private readonly onWoken = (): void => {
    this.isSleeping = false;
    this.serve();
  };

  private serve(): void {
    if (this.isStopped) return;
    this.wakeCore();
    this.rest();
  }
}
