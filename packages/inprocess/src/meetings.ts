import type { Route } from '@ccl/core/backend';
import { type Deferred, deferred } from '@ccl/core/internal';

interface Meeting {
  readonly arrived: Set<number>;
  readonly full: Deferred;
}

/**
 * Holds each collective back until all its ranks have issued it. A real backend lets a rank that only sends go on,
 * so that a program with its calls in the wrong order would work at small sizes and hang at large ones.
 */
export class Meetings {
  /** A call may have several stages, and a rank that finishes one inline is early for the next. */
  private readonly meetings = new Map<string, Meeting[]>();

  /** Resolves once every member of the route has started this stage of the call. */
  attend({ rank, members, contexts }: Route, call: number): Promise<void> {
    const key = `${members[0]} ${contexts[0]} ${call}`;
    const stages = this.meetings.get(key) ?? [];
    const meeting = stages.find(({ arrived }) => !arrived.has(rank)) ?? { arrived: new Set(), full: deferred() };
    if (meeting.arrived.size === 0) stages.push(meeting);
    if (meeting.arrived.add(rank).size === members.length) stages.shift()?.full.resolve();
    if (stages.length > 0) this.meetings.set(key, stages);
    else this.meetings.delete(key);
    return meeting.full.promise;
  }

  discard(rank: number, context: number): void {
    for (const key of this.meetings.keys()) if (key.startsWith(`${rank} ${context} `)) this.meetings.delete(key);
  }
}
