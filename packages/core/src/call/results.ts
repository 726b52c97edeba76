import type { Algorithm } from '../algorithms/algorithm.js';
import type { Data } from '../data/buffer.js';
import type { View } from './view.js';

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

/** What a reduction with `indices` resolves to. */
export interface IndexedResult<O = Data, I = Data> extends Result<O> {
  readonly indices: I;
}

/** A call that has been checked and bound to its buffers. */
export interface Prepared<R = Result> {
  /** Issues it once more. */
  start(): Promise<R>;
}

/** What a part of a communicator makes of a call that is to be prepared. */
export interface Binding<R> {
  /** Its buffers, which must still be intact each time. */
  readonly views: readonly View[];
  issue(): Promise<R>;
}
