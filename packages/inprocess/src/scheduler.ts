import { Fifo } from '@ccl/core/backend';

/** After this long without a pause, timers and I/O get their turn. */
const SLICE_MS = 10;
const TASKS_BETWEEN_CLOCK_READS = 32;

/** Runs the simulator's tasks one at a time, in an order that depends only on the schedule and the programs. */
export class Scheduler {
  /** How many tasks have run. */
  moves = 0;
  private readonly ready = new Fifo<() => void>();
  private running = false;
  private lastPause = performance.now();

  /** Each entry of `schedule` picks among the tasks that are ready. After the last, the oldest always goes first. */
  constructor(private readonly schedule: readonly number[]) {}

  get idle(): boolean {
    return !this.running;
  }

  add(task: () => void): void {
    this.ready.push(task);
    if (this.running) return;
    this.running = true;
    queueMicrotask(this.drain);
  }

  private readonly drain = (): void => {
    while (this.ready.length > 0) {
      if (this.moves % TASKS_BETWEEN_CLOCK_READS === 0 && performance.now() - this.lastPause > SLICE_MS) {
        setTimeout(this.resume, 0);
        return;
      }
      const pick = Math.abs(this.schedule[this.moves++] ?? 0);
      this.ready.shift(pick % this.ready.length)?.();
    }
    this.running = false;
  };

  private readonly resume = (): void => {
    this.lastPause = performance.now();
    this.drain();
  };
}
