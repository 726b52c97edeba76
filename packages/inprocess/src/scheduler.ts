import { afterRealTime } from '@ccl/core/backend';
import { Fifo, LONGEST_TIMER_MS } from '@ccl/core/internal';
import { Agenda } from './clock/agenda.js';
import { Timers } from './timers.js';
import { nextTurn } from './turns.js';

/** After this many tasks, the programs and real timers get their turn. */
const TASKS_PER_TURN = 4096;
/** What a turn counts for on deadlines, so that they pass even while some ranks never stop making calls. */
const TURN_MS = 0.01;

interface Overseer {
  /** Whether every rank's program is waiting for the simulator, and none for anything else. */
  isEveryoneWaiting(): boolean;
  /** Called after tasks have run, before the programs do. */
  onPause(): void;
  /** Called when nothing is left to happen. It may add tasks. It gives a real wait after which it is to be told again. */
  onStandstill(idleMs: number): number;
}

/**
 * Runs the simulator's tasks one at a time, and moves virtual time on when there are none. The order depends only on the
 * schedule and the programs, never on real time, unless a program waits for something real.
 */
export class Scheduler {
  readonly agenda = new Agenda();
  readonly timers = new Timers(this.agenda);
  private readonly ready = new Fifo<() => void>();
  private picks = 0;
  private draws = 0;
  private isAwake = false;
  private sleep: { sinceMs: number; stop(): void } | undefined;
  /** The real time since the last task. */
  private idleMs = 0;

  /** Each entry of `schedule` picks among several tasks that are ready. After the last, the oldest always goes first. */
  constructor(
    private readonly schedule: readonly number[],
    private readonly overseer: Overseer,
  ) {}

  /** Whether tasks from now on run in the order in which they are added. */
  get isInOrder(): boolean {
    return this.picks >= this.schedule.length;
  }

  /** Tosses a coin. The schedule's entries serve for that too, round and round, and an even one or none means yes. */
  draw(): boolean {
    const { schedule } = this;
    return schedule.length === 0 || schedule[this.draws++ % schedule.length] % 2 === 0;
  }

  add(task: () => void): void {
    this.ready.push(task);
    this.wake();
  }

  addAt(atUs: number, task: () => void): void {
    this.agenda.at(atUs, () => this.add(task));
    this.wake();
  }

  /** Has it look again at what there is to do. */
  wake(): void {
    if (this.isAwake) return;
    this.isAwake = true;
    nextTurn(this.turn);
    if (!this.sleep) return;
    const sleptMs = performance.now() - this.sleep.sinceMs;
    this.sleep.stop();
    this.sleep = undefined;
    this.idleMs += sleptMs;
    this.timers.pass(sleptMs);
  }

  private readonly turn = (): void => {
    const { ready, overseer } = this;
    this.timers.pass(TURN_MS);
    this.passTime();
    const patienceMs = ready.length === 0 ? overseer.onStandstill(this.idleMs) : 0;
    if (ready.length === 0 && patienceMs > 0) {
      this.fallAsleep(patienceMs);
      return;
    }
    this.idleMs = 0;
    // Programs may act on one task before the next is picked, so that a schedule can hold anything up for any time.
    if (!this.isInOrder) ready.shift(ready.length > 1 ? Math.abs(this.schedule[this.picks++]) % ready.length : 0)?.();
    else for (let left = TASKS_PER_TURN; left > 0 && ready.length > 0; left--) ready.shift()?.();
    overseer.onPause();
    nextTurn(this.turn);
  };

  /** Virtual time passes no deadline while a program is doing something else, which might have met it. */
  private passTime(): void {
    const { agenda, timers, ready } = this;
    while (ready.length === 0 && agenda.nextUs < Infinity) {
      const aheadMs = (agenda.nextUs - agenda.nowUs) / 1000;
      if (timers.nextInMs(aheadMs) >= aheadMs) agenda.advance();
      else if (this.overseer.isEveryoneWaiting()) timers.skip();
      else return;
    }
  }

  private fallAsleep(patienceMs: number): void {
    const ms = Math.min(patienceMs, this.timers.nextInMs());
    const stop =
      ms === Infinity ? () => {} : afterRealTime(Math.min(Math.ceil(ms), LONGEST_TIMER_MS), () => this.wake());
    this.isAwake = false;
    this.sleep = { sinceMs: performance.now(), stop };
  }
}
