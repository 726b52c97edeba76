import type { Route } from '@ccl/core/backend';
import { type Deferred, deferred } from '@ccl/core/internal';

interface Meeting {
  arrived: number;
  readonly full: Deferred;
}

/**
 * Holds each collective back until all its ranks have issued it. A real backend lets a rank that only sends go on,
 * so that a program with its calls in the wrong order would work at small sizes and hang at large ones.
 */
export class Meetings {
  private readonly meetings = new Map<string, Meeting>();

  /** Resolves once every member of the route has started this call. */
  attend({ members, contexts }: Route, call: number): Promise<void> {
    const key = `${members[0]} ${contexts[0]} ${call}`;
    const meeting = this.meetings.get(key) ?? { arrived: 0, full: deferred() };
    if (++meeting.arrived < members.length) this.meetings.set(key, meeting);
    else {
      this.meetings.delete(key);
      meeting.full.resolve();
    }
    return meeting.full.promise;
  }

  discard(rank: number, context: number): void {
    for (const key of this.meetings.keys()) if (key.startsWith(`${rank} ${context} `)) this.meetings.delete(key);
  }
}
