import { performance } from 'node:perf_hooks';

/** How long to poll for a peer's answer. It is well above the time that a sleeping process takes to wake. */
const PATIENCE_MS = 0.3;
/** How long it polls between turns of the event loop, which reads every other connection. */
const TURN_MS = 0.02;

export interface Watched {
  /** Delivers what has come, and says whether there was anything. */
  poll(): boolean;
  /** It will not be polled for a while. */
  rest(): void;
}

/** Polls a connection for a moment after each of its messages, since waking takes far longer than a round trip. */
export class Vigil {
  private readonly watched = new Set<Watched>();
  /** It is 0 after a message, until the next turn reads the clock. */
  private untilMs = 0;

  /** `giveWay` is called between polls, and says whether to go on. */
  constructor(private readonly giveWay: () => boolean) {}

  extend(connection: Watched): void {
    this.untilMs = 0;
    if (this.watched.size === 0) setImmediate(this.keep);
    this.watched.add(connection);
  }

  private readonly keep = (): void => {
    const nowMs = performance.now();
    this.untilMs ||= nowMs + PATIENCE_MS;
    if (nowMs < this.untilMs && this.pollUntil(nowMs + TURN_MS)) {
      setImmediate(this.keep);
      return;
    }
    const resting = [...this.watched];
    this.watched.clear();
    for (const connection of resting) connection.rest();
  };

  private pollUntil(endMs: number): boolean {
    let heard = false;
    while (this.giveWay()) {
      for (const connection of this.watched) heard = connection.poll() || heard;
      if (heard || performance.now() > endMs) return true;
    }
    return false;
  }
}
