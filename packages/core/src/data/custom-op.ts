import { recogniseCopies } from '../copies.js';
import { CclError, invalid } from '../errors.js';
import type { DeviceBuffer } from './buffer.js';
import type { ArrayOf, DType, TypedArray } from './dtype.js';

/** An op from `defineOp`, for data of dtype `T`. */
export interface Op<T extends DType = DType> {
  readonly name: string;
  readonly dtype: T;
  /** The elements in each record. */
  readonly width: number;
}

type CarriedBy<X> = { [T in DType]: X extends ArrayOf<T> ? T : never }[DType];

/** The dtypes that data of type `X` may hold. */
export type DTypeOf<X> = X extends DeviceBuffer<infer T> ? T : [CarriedBy<X>] extends [never] ? DType : CarriedBy<X>;

export class CustomOp<T extends DType = DType> implements Op<T> {
  /** `identity` is one record. */
  constructor(
    readonly name: string,
    readonly dtype: T,
    readonly width: number,
    readonly identity: TypedArray | undefined,
    private readonly body: (left: TypedArray, right: TypedArray) => unknown,
  ) {
    Object.freeze(this);
  }

  /** A function that leaves its results anywhere but in `left` would give a wrong one in silence. */
  combine(left: TypedArray, right: TypedArray): void {
    const returned = this.body(left, right);
    if (returned instanceof Promise) {
      returned.catch(() => {});
      throw new CclError('INVALID_ARGUMENT', 'combine must not be async');
    }
    if (returned !== left && (ArrayBuffer.isView(returned) || Array.isArray(returned)))
      throw new CclError('INVALID_ARGUMENT', 'combine must leave its results in left, and not return another array');
  }

  checkRecords(name: string, length: number): void {
    if (length % this.width !== 0)
      throw invalid(name, `a multiple of ${this.width}, the width of op ${JSON.stringify(this.name)}`, length);
  }
}

recogniseCopies(CustomOp, 'CustomOp');
