import type { CclError } from '../errors.js';

/** One call of one rank. */
export interface CallRecord {
  /** A collective's place in its communicator's order, from 0. Other calls have none. */
  readonly number: number | undefined;
  /** The method, such as `allReduce`. */
  readonly call: string;
  /** As errors show it, such as `allReduce(f32 × 4096, sum)`. */
  readonly text: string;
  readonly label: string | undefined;
  readonly state: 'pending' | 'done' | 'failed';
  readonly error: CclError | undefined;
}

/** What is published on `ccl:call:start`, and again, as the same object, on `ccl:call:end`. */
export interface CallEvent extends CallRecord {
  /** The caller's rank in the call's communicator, and at start-up. */
  readonly rank: number;
  readonly worldRank: number;
  /** The start-up ranks of the communicator's members. */
  readonly worldRanks: readonly number[];
  /** The communicator's name. */
  readonly communicator: string;
  /** When it was issued, by `performance.now()`. */
  readonly startMs: number;
}
