import type { AnyEndpoint } from './adapter.js';

/** What the members are told of an admission. It is plain data. */
export interface Invitation {
  /** How many newcomers there are. */
  readonly count: number;
}

/** Where the members and the newcomers have met. */
export interface Seating {
  /** A fresh endpoint, whose ranks are those of the new communicator. Without one, the members' own has room for all. */
  readonly endpoint?: AnyEndpoint | undefined;
  /** The newcomers' start-up ranks on the endpoint that they have. */
  readonly newcomers: readonly number[];
}

/** The side of an endpoint at which newcomers wait. `members` are always start-up ranks, and the first of them leads. */
export interface Door {
  /** On the leader, lets newcomers call from now on. `onArrival` replaces the last. It never throws. */
  open(onArrival: () => void): void;
  /** On the leader, how many are waiting. */
  waiting(): number;
  /** On the leader, tells up to `most` of them to meet the members. It gives undefined if none turns out to be there. */
  invite(most: number, members: readonly number[]): Promise<Invitation | undefined>;
  /** On every member. It rejects, within a bounded time, if the meeting fails. */
  meet(invitation: Invitation, members: readonly number[]): Promise<Seating>;
  /** That bound for a meeting of this many ranks, if meetings take any time. */
  meetingMs?(ranks: number): number;
  /** On each member that has made or heard the invitation, says how it has ended. */
  conclude(invitation: Invitation, isAdmitted: boolean): void;
  /** Says that the job is ending in good health, before the endpoint is closed. */
  shut?(): void;
}
