// A rank's calls are numbered in the order of issue, across all its communicators. A program is *told* of a call when its
// promise settles. Given the same tellings in the same order, a program makes the same calls, so that order and a few
// choices are all that a record has to hold.

import type { CclError } from '../errors.js';
import type { Seating } from './door.js';
import type { Failure } from './endpoint.js';

/** The means to tell a program how a call has ended. */
export interface Telling<T> {
  fulfil(value: T): void;
  /** `onSeen` is called once the program has waited for the error. */
  reject(error: CclError, onSeen?: () => void): void;
}

/** Decides when a rank's program is told of each call. A recording notes the order, and a replay dictates it. */
export interface Journal {
  /** The number of the call that was issued last. */
  readonly latest: number;
  /** Whether the program may be told at once of that call, which has ended as it was issued. */
  passes(): boolean;
  /** Takes over the telling of that call, and gives what is to be told in its place. */
  gate<T>(telling: Telling<T>, onSeen?: () => void): Telling<T>;
  /** An access to one of this rank's windows has been served. */
  countServed(): void;
}

/** The send that a receive took, where it could have taken others. */
export interface Taken {
  readonly from: number;
  readonly tag: number;
}

/** How `agree` or `shrink` ended. `members` are ranks of its communicator, and `contexts` their numbers for the new one. */
export interface Ruling {
  readonly flag: boolean;
  readonly members: readonly number[];
  readonly contexts: readonly number[];
}

/** For each of some origins, how many of its accesses to a window must have ended first. */
export type Precedents = readonly (readonly [origin: number, accesses: number])[];

/** What a replay does to its rank. */
export interface Puppet {
  /** Fails the rank's latest world, and no other rank's. */
  impose(failure: Failure): void;
  /** The same, and the rank then has no result. */
  abandon(failure: Failure): void;
  /** Gives a context for a communicator that `shrink` will make. */
  reserve(): number;
}

/** Under a replay nothing fails by itself, no deadline passes, and `agree`, `shrink`, `grow` and `close` ask no other rank. */
export interface Replay extends Journal {
  /** Rejects if the record ends while the rank is open. Its pending calls then never settle. */
  readonly vanished: Promise<never>;
  /** Whether `run` leaves such a rank out of its results, as if its process had ended. */
  readonly isOmitted: boolean;
  /** Whether the record has no further call before the rank fails or ends. */
  readonly isFailureDue: boolean;
  attach(puppet: Puppet): void;
  /** `print` stands for the call in the record's hash, and `site` is its place in the program. */
  issue(print: number, text: string, site: string | undefined): void;
  /** Runs an action once the failure that is due has been imposed. */
  afterFailure(action: () => void): void;
  /** For a receive of the latest call, by its place in that. It gives `'none'` for one that was taken back. */
  choiceOf(index: number): Taken | 'none' | undefined;
  /** Gives the latest call its ruling, when that is due. `members` are the start-up ranks of its communicator. */
  awaitRuling(members: readonly number[], obey: (ruling: Ruling) => void): void;
  /** Says whether the latest call, a `grow` of these world ranks, admits anyone. If so, `move` is called when that is due. */
  awaitGrowth(members: readonly number[], move: (seating: Seating) => void): boolean;
  /** `window` is the call that opened it, and `access` counts the origin's from 0. */
  precedentsOf(window: number, origin: number, access: number): Precedents | undefined;
}
