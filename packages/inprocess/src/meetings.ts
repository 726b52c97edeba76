import type { Work } from '@ccl/core/backend';
import { type Deferred, deferred } from '@ccl/core/internal';

/** One stage of a collective, as its members start it. */
class Meeting {
  readonly arrived = new Set<number>();
  readonly end: Deferred = deferred();
  /** For each fingerprint, a start-up rank that has it. */
  readonly holders = new Map<bigint, number>();
  /** Whether any member moves no tiles, and so leaves it to the meeting to find a mismatch. */
  compares = false;

  /** A start-up rank whose work differs from this, if any has come. */
  rivalOf({ fingerprint }: Work): number | undefined {
    return this.holders.size > 1 ? [...this.holders].find(([other]) => other !== fingerprint)?.[1] : undefined;
  }
}

/**
 * Holds each collective back until all its ranks have issued it. A real backend lets a rank that only sends go on,
 * so that a program with its calls in the wrong order would work at small sizes and hang at large ones.
 */
export class Meetings {
  /** A call may have several stages, and a rank that finishes one inline is early for the next. */
  private readonly meetings = new Map<string, Meeting[]>();

  /** The meeting ends once every member of the route has started this stage of the call, or it has found a mismatch. */
  attend({ route, fingerprint }: Work, call: number, compares: boolean): Meeting {
    const { rank, members, contexts } = route;
    const key = `${members[0]} ${contexts[0]} ${call}`;
    const stages = this.meetings.get(key) ?? [];
    const meeting = stages.find(({ arrived }) => !arrived.has(rank)) ?? new Meeting();
    if (meeting.arrived.size === 0) stages.push(meeting);
    meeting.holders.set(fingerprint, members[rank]);
    meeting.compares ||= compares;
    if (meeting.holders.size > 1 && meeting.compares) meeting.end.resolve();
    if (meeting.arrived.add(rank).size === members.length) stages.shift()?.end.resolve();
    if (stages.length > 0) this.meetings.set(key, stages);
    else this.meetings.delete(key);
    return meeting;
  }

  discard(rank: number, context: number): void {
    for (const key of this.meetings.keys()) if (key.startsWith(`${rank} ${context} `)) this.meetings.delete(key);
  }
}
