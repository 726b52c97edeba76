import type { DType } from '../data/dtype.js';
import type { ReduceOp } from '../data/reduction.js';

/**
 * Where some bytes start. Making a typed array for each would take longer than a small tile's arithmetic. It is a class so
 * that all places have one hidden class.
 */
export class Place {
  declare readonly buffer: ArrayBufferLike;
  declare readonly at: number;

  constructor(buffer: ArrayBufferLike, at: number) {
    this.buffer = buffer;
    this.at = at;
  }

  plus(bytes: number): Place {
    return new Place(this.buffer, this.at + bytes);
  }

  equals({ buffer, at }: Place): boolean {
    return at === this.at && buffer === this.buffer;
  }
}

/** The loops that an executor runs over tiles. Counts are in elements, and `to` may be one of the operands. */
export interface Kernels {
  /** The most bytes that a temporary may be asked for. */
  readonly mostBytes: number;
  /** Whether the arithmetic can work on memory where it lies. `copy` always can. */
  reaches(place: Place): boolean;
  /** Room that is within reach. Steps never interleave, so each index serves all of them. */
  temporary(index: number, bytes: number): Place;
  /** It throws if a buffer has lost its memory. */
  copy(from: Place, to: Place, bytes: number): void;
  /** Turns inputs of `dtype` into accumulators. */
  widen(dtype: DType, accumulator: DType, from: Place, to: Place, count: number): void;
  /** An average is a sum until it is divided. */
  apply(accumulator: DType, op: ReduceOp, a: Place, b: Place, to: Place, count: number): void;
  divide(accumulator: DType, ranks: number, from: Place, to: Place, count: number): void;
  /** Turns accumulators into results of a narrower `dtype`. */
  narrow(dtype: DType, accumulator: DType, from: Place, to: Place, count: number): void;
}

export const placeOf = ({ buffer, byteOffset }: ArrayBufferView): Place => new Place(buffer, byteOffset);
