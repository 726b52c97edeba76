import type { Listener, Waiting } from '@ccl/core/backend';
import { activeResources } from '@ccl/core/internal';
import { explainDeadlock } from './checks/deadlock.js';
import type { Sites } from './checks/inspector.js';
import type { Injector } from './faults/injector.js';
import type { Lobby } from './lobby.js';
import type { Timers } from './timers.js';

/** Decides what it means that nothing is left to happen. */
export class Standstill {
  /** Whether the ranks have compared their calls since the last began or ended. */
  hasCompared = false;
  private readonly resources = activeResources();

  /** `computing` has the ranks that are waiting for their own compute time. */
  constructor(
    private readonly job: {
      readonly live: readonly (Listener | undefined)[];
      readonly computing: ReadonlySet<number>;
      readonly sites: Sites;
      readonly injector: Injector | undefined;
      readonly lobby: Lobby;
    },
    private readonly deadlockMs: number,
  ) {}

  isEveryoneWaiting(): boolean {
    const { live, computing, injector, lobby } = this.job;
    return live.every(
      (listener, rank) =>
        !listener ||
        listener.isWaiting() ||
        computing.has(rank) ||
        injector?.isStalled(rank) ||
        lobby.outside.has(rank),
    );
  }

  /** Gives the real time to wait before looking again. */
  resolve(timers: Timers, idleMs: number): number {
    const { live, injector, lobby } = this.job;
    const ranks = [...live.keys()].filter((rank) => live[rank] && !lobby.outside.has(rank));
    if (ranks.length === 0) lobby.shut();
    if (ranks.length === 0 || !this.isEveryoneWaiting()) return Infinity;
    if (lobby.hasten()) return 0;
    const waits = new Map(ranks.map((rank) => [rank, live[rank]?.waiting() ?? []]));
    const isTimed = injector?.isBlocking || [...waits.values()].flat().some(({ endsItself }) => endsItself);
    if (ranks.every((rank) => injector?.isStalled(rank))) injector?.thaw();
    else if (isTimed && timers.hasDeadline()) timers.skip();
    else if (this.hasCompared) {
      const failure = explainDeadlock(
        new Map([...waits].filter(([, calls]) => calls.length > 0)),
        this.job.sites,
        this.doubtAbout(waits),
      );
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

  /** A program that is not awaiting its calls, or that has a timer or I/O under way, may yet go on by itself. */
  private doubtAbout(waits: ReadonlyMap<number, readonly Waiting[]>): string | undefined {
    const isAway = [...waits.values()].some((calls) => calls.length > 0 && calls.every(({ isIgnored }) => isIgnored));
    if (!isAway && (activeResources() ?? 1) <= (this.resources ?? 0)) return undefined;
    return `Nothing has moved for ${this.deadlockMs} ms. If a rank is only waiting for a timer or I/O, raise deadlockMs.`;
  }
}
