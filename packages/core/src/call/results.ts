import type { Algorithm } from '../algorithms/algorithm.js';
import type { Data } from '../data/buffer.js';

/** What a collective did. */
export interface Stats {
  /** The algorithm that ran. */
  readonly algorithm: Algorithm;
  /** Its rounds of communication. */
  readonly steps: number;
  /** The payload that this rank sent to other ranks. */
  readonly transferredBytes: number;
}

/** What a collective resolves to. */
export interface Result<O = Data> {
  readonly output: O;
  readonly stats: Stats;
}

/** What a collective with uneven blocks resolves to. */
export interface CountedResult<O = Data> extends Result<O> {
  /** The elements, or rows, that came from each rank. */
  readonly counts: readonly number[];
}

/** A collective that has been checked and bound to its buffers. */
export interface Prepared<R = Result> {
  /** Issues it once more. */
  start(): Promise<R>;
}
