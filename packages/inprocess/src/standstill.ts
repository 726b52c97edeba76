import type { Listener } from '@ccl/core/backend';
import { explainDeadlock } from './checks/deadlock.js';
import type { Sites } from './checks/inspector.js';
import type { Injector } from './faults/injector.js';
import type { Timers } from './timers.js';

/** Decides what it means that nothing is left to happen. */
export class Standstill {
  /** Whether the ranks have compared their calls since the last began or ended. */
  hasCompared = false;

  /** `computing` has the ranks that are waiting for their own compute time. */
  constructor(
    private readonly job: {
      readonly live: readonly (Listener | undefined)[];
      readonly computing: ReadonlySet<number>;
      readonly sites: Sites;
      readonly injector: Injector | undefined;
    },
    private readonly deadlockMs: number,
  ) {}

  isEveryoneWaiting(): boolean {
    const { live, computing, injector } = this.job;
    return live.every(
      (listener, rank) => !listener || listener.isWaiting() || computing.has(rank) || injector?.isStalled(rank),
    );
  }

  /** Gives the real time to wait before looking again. */
  resolve(timers: Timers, idleMs: number): number {
    const { live, injector } = this.job;
    const ranks = [...live.keys()].filter((rank) => live[rank]);
    if (ranks.length === 0 || !this.isEveryoneWaiting()) return Infinity;
    const waits = new Map(ranks.map((rank) => [rank, live[rank]?.waiting() ?? []]));
    const isTimed = injector?.isBlocking || [...waits.values()].flat().some(({ endsItself }) => endsItself);
    if (ranks.every((rank) => injector?.isStalled(rank))) injector?.thaw();
    else if (isTimed && timers.hasDeadline()) timers.skip();
    else if (this.hasCompared) {
      const failure = explainDeadlock(new Map([...waits].filter(([, calls]) => calls.length > 0)), this.job.sites);
      // No failure ends a call of `agree` or `shrink`, so ranks that are stuck in those alone are ended whole.
      const isBeyondFailure = [...waits.values()].flat().every(({ endsItself }) => endsItself);
      for (const rank of ranks) live[rank]?.[isBeyondFailure ? 'crash' : 'fail'](failure);
      this.hasCompared = false;
    } else if (idleMs < this.deadlockMs) return this.deadlockMs - idleMs;
    else {
      // A mismatch is the better explanation of a standstill.
      for (const rank of ranks) live[rank]?.hurry();
      this.hasCompared = true;
    }
    return 0;
  }
}
