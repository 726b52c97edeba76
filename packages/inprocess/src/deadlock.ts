import { afterRealTime, type Failure, type Listener, ranksText, type Waiting } from '@ccl/core/backend';
import type { Scheduler } from './scheduler.js';

const RANKS_SHOWN = 16;

/** Fails the job when every live rank has a pending call and nothing has moved for `deadlockMs`. */
export class DeadlockWatch {
  private stopTimer: (() => void) | undefined;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly live: ReadonlyMap<number, Listener>,
    private readonly deadlockMs: number,
  ) {}

  /** Called whenever a rank starts to wait or closes. */
  update(): void {
    if (this.live.size === 0) this.stopTimer?.();
    else if (!this.stopTimer && this.deadlockMs < Infinity) this.watch(false);
  }

  /** After half the time the ranks compare their calls, since a mismatch is the better explanation of a standstill. */
  private watch(compared: boolean): void {
    const { scheduler, live } = this;
    const moves = scheduler.moves;
    this.stopTimer = afterRealTime(this.deadlockMs / 2, () => {
      this.stopTimer = undefined;
      const waits = new Map([...live].map(([rank, listener]) => [rank, listener.waiting()]));
      if ([...waits.values()].some((calls) => calls.length === 0)) return;
      if (scheduler.moves !== moves || !scheduler.idle) this.watch(false);
      else if (compared) {
        const failure = explain(waits);
        for (const listener of live.values()) listener.fail(failure);
      } else {
        for (const listener of live.values()) listener.hurry();
        // A microtask lets the questions and answers pass first, so that they do not count as movement.
        this.stopTimer = () => {};
        queueMicrotask(() => live.size > 0 && this.watch(true));
      }
    });
  }
}

function explain(waits: ReadonlyMap<number, Waiting[]>): Failure {
  const lines = [...waits].slice(0, RANKS_SHOWN).map(([rank, [{ text, peers }, ...more]]) => {
    const others = more.length > 0 ? `, and in ${more.length} more` : '';
    return `  rank ${rank} waits in ${text}${peers.length > 0 ? ` for ${ranksText(peers)}` : ''}${others}`;
  });
  if (waits.size > RANKS_SHOWN) lines.push(`  and ${waits.size - RANKS_SHOWN} more ranks`);
  const cycle = cycleIn(waits);
  const head = `every rank is waiting${cycle ? `, in the cycle ${cycle.join(' → ')}` : ''}:`;
  return { code: 'DEADLOCK', message: [head, ...lines].join('\n'), worldRanks: [...waits.keys()] };
}

/** Follows each rank's oldest wait to the first live rank that it needs, until a rank comes up again. */
function cycleIn(waits: ReadonlyMap<number, Waiting[]>): number[] | undefined {
  const path: number[] = [];
  let [rank]: Iterable<number | undefined> = waits.keys();
  while (rank !== undefined && !path.includes(rank)) {
    path.push(rank);
    rank = waits
      .get(rank)
      ?.flatMap(({ peers }) => peers)
      .find((peer) => waits.has(peer));
  }
  return rank === undefined ? undefined : [...path.slice(path.indexOf(rank)), rank];
}
