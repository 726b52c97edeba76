import type { Polling } from '@ccl/core/backend';
import { afterTurn, type Compiled, type Inline, type Kernels, type Routine, Runner } from '@ccl/core/internal';
import type { Links } from './links/links.js';
import type { Mail } from './links/mail.js';
import type { End, Pace } from './pace.js';
import type { Roll } from './roll.js';

/** How long a waiting rank polls at most. It covers a peer that is late by a short stretch of computing. */
const LONGEST_SPIN_MS = 2;
/** How long a new call waits for its peers before it becomes pending, which costs as much as a whole small call. */
const INLINE_WAIT_MS = 0.05;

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

  /** Unless it `waits`, the rank only ever looks, and then sleeps. */
  constructor(
    private readonly links: Links,
    kernels: Kernels,
    private readonly mail: Mail,
    private readonly roll: Roll,
    private readonly pace: Pace,
    waits: boolean,
  ) {
    this.longestSpinMs = waits ? LONGEST_SPIN_MS : 0;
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
    const { runner, pace } = this;
    const { settled } = runner;
    let hasMoved = false;
    for (pace.begin(spinMs); !this.isStopped; ) {
      if (this.deliver()) return 'heard';
      const moved = runner.advance();
      if (moved && runner.settled !== settled) return 'heard';
      if (!moved && this.roll.hasChanged && !this.isDelivering) {
        this.roll.call(() => this.mail.sender() >= 0);
        return 'heard';
      }
      hasMoved ||= moved;
      const end = pace.next(moved);
      if (end === 'idle') break;
      if (end === 'busy') {
        this.turnSoon();
        return 'busy';
      }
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
    const { pace } = this;
    pace.begin(!yields && this.longestSpinMs > 0 && this.runner.isIdle ? INLINE_WAIT_MS : 0);
    let end: End | undefined;
    while (!end && !run.done && !run.fault) end = pace.next(run.advance());
    if (run.fault || (end === 'busy' && !run.done)) this.turnSoon();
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
