import { cached, Fifo } from '@ccl/core/internal';

/** For this long after the latest wait began, events are polled on every turn of the event loop. */
const EAGER_POLL_MS = 5;
/** Then they are polled every millisecond, or ever more seldom if all their streams have stalled. */
const SLOWEST_POLL_MS = 250;

interface Waiter {
  readonly event: bigint;
  resolve(): void;
  reject(error: unknown): void;
}

/** Waits for one device's events. It polls, because CUDA never calls back after a fault. */
export class Completions {
  /** The streams that may never move again. Waiting for them does not keep the process alive. */
  readonly stalled = new Set<bigint>();
  /** By stream, in whose order the events happen. */
  private readonly waiters = new Map<bigint, Fifo<Waiter>>();
  private latestMs = 0;
  private timer: NodeJS.Timeout | undefined;
  private isEager = false;

  constructor(private readonly hasHappened: (event: bigint) => boolean) {}

  /** The event must be the latest that was recorded on the stream. */
  of(stream: bigint, event: bigint): Promise<void> {
    return new Promise((resolve, reject) => {
      cached(this.waiters, stream, () => new Fifo<Waiter>(), Infinity).push({ event, resolve, reject });
      this.latestMs = performance.now();
      if (!this.isEager) this.pollLater();
    });
  }

  /** Rejects the waits for all streams but the stalled ones. */
  close(error: unknown): void {
    for (const stream of this.waiters.keys()) if (!this.stalled.has(stream)) this.fail(stream, error);
  }

  private readonly poll = (): void => {
    this.isEager = false;
    for (const [stream, waiters] of this.waiters) {
      try {
        while (waiters.first && this.hasHappened(waiters.first.event)) waiters.shift()?.resolve();
        if (waiters.length === 0) this.waiters.delete(stream);
      } catch (error) {
        this.fail(stream, error);
      }
    }
    if (this.waiters.size > 0) this.pollLater();
  };

  private pollLater(): void {
    const waitedMs = performance.now() - this.latestMs;
    clearTimeout(this.timer);
    this.isEager = waitedMs < EAGER_POLL_MS;
    if (this.isEager) setImmediate(this.poll);
    else if ([...this.waiters.keys()].some((stream) => !this.stalled.has(stream)))
      this.timer = setTimeout(this.poll, 1);
    else this.timer = setTimeout(this.poll, Math.min(waitedMs / 8, SLOWEST_POLL_MS)).unref();
  }

  private fail(stream: bigint, error: unknown): void {
    const waiters = this.waiters.get(stream);
    this.waiters.delete(stream);
    while (waiters?.first) waiters.shift()?.reject(error);
  }
}
