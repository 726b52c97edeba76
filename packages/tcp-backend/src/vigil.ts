/** How long to poll for a peer's answer. It is well above the time that a sleeping process takes to wake. */
const PATIENCE_MS = 0.3;

/** Keeps the event loop from sleeping for a moment after each message, since waking takes far longer than a round trip. */
export class Vigil {
  private untilMs = 0;
  private isKept = false;

  /** `turn` is called between polls, and says whether to go on. */
  constructor(private readonly turn: () => boolean) {}

  extend(): void {
    this.untilMs = 0;
    if (!this.isKept) setImmediate(this.keep);
    this.isKept = true;
  }

  private readonly keep = (): void => {
    const nowMs = performance.now();
    this.untilMs ||= nowMs + PATIENCE_MS;
    this.isKept = nowMs < this.untilMs && this.turn();
    if (this.isKept) setImmediate(this.keep);
  };
}
