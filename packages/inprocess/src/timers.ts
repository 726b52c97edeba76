import { LONGEST_TIMER_MS } from '@ccl/core/internal';
import type { Agenda } from './clock/agenda.js';

interface Timer {
  readonly dueMs: number;
  /** A wait without end is a chain of the longest timers. */
  readonly isEndless: boolean;
  readonly fire: () => void;
}

/**
 * The deadlines of simulated ranks. Their time is virtual time, and beside that the real time for which the simulator
 * has had nothing to do. So how fast this machine is cannot change a run.
 */
export class Timers {
  /** No timer is due sooner. */
  private soonestMs = Infinity;
  private extraMs = 0;
  private readonly active = new Set<Timer>();

  constructor(private readonly agenda: Agenda) {}

  get nowMs(): number {
    return this.agenda.nowUs / 1000 + this.extraMs;
  }

  add(ms: number, fire: () => void): () => void {
    const timer = { dueMs: this.nowMs + ms, isEndless: ms >= LONGEST_TIMER_MS, fire };
    this.active.add(timer);
    this.soonestMs = Math.min(this.soonestMs, timer.dueMs);
    return () => this.active.delete(timer);
  }

  /** How long until the next is due. If that is over `withinMs`, this may give any longer time. */
  nextInMs(withinMs = Infinity): number {
    if (this.soonestMs - this.nowMs <= withinMs) {
      this.soonestMs = Infinity;
      for (const { dueMs } of this.active) this.soonestMs = Math.min(this.soonestMs, dueMs);
    }
    return Math.max(0, this.soonestMs - this.nowMs);
  }

  clear(): void {
    this.active.clear();
  }

  hasDeadline(): boolean {
    return [...this.active].some(({ isEndless }) => !isEndless);
  }

  /** Lets time pass that is not virtual, and fires what is then due. */
  pass(ms: number): void {
    this.extraMs += ms;
    if (this.soonestMs <= this.nowMs) this.fireUntil(this.nowMs);
  }

  /** Moves virtual time on to the next timer. */
  skip(): void {
    this.agenda.nowUs += 1000 * this.nextInMs();
    this.fireUntil(this.soonestMs);
  }

  private fireUntil(ms: number): void {
    const due = [...this.active].filter(({ dueMs }) => dueMs <= ms).sort((a, b) => a.dueMs - b.dueMs);
    for (const timer of due) if (this.active.delete(timer)) timer.fire();
    this.nextInMs();
  }
}
