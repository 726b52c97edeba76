import { encode } from '../data/codec.js';
import { CustomOp, type Op } from '../data/custom-op.js';
import { type ArrayOf, type DType, type TypedArray, traitsOf } from '../data/dtype.js';
import { checkDType, checkInteger } from '../data/scalars.js';
import { inCall, invalid } from '../errors.js';
import { checkName, readOptions } from './options.js';

/** What {@link defineOp} takes. */
export interface OpDefinition<T extends DType> {
  /** It is compared between ranks and shown in errors. */
  readonly name: string;
  readonly dtype: T;
  /** The elements in each record. The default is 1. */
  readonly width?: number | undefined;
  /** The numbers of the record that changes no other, as `encode` takes them. An exclusive scan needs it. */
  readonly identity?: ArrayLike<number | bigint | boolean> | undefined;
  /**
   * Gets two arrays with the same whole number of records, and leaves its results in `left`, which is of the lower
   * ranks. It need only be associative. It must not keep the arrays, which are used again.
   */
  combine(left: ArrayOf<T>, right: ArrayOf<T>): void;
}

/**
 * Makes an op for any reducing call. Values combine in the pairwise order of the built-in ops, so it too has one answer.
 *
 * @example
 * ```ts
 * const widest = defineOp({
 *   name: 'widest',
 *   dtype: 'f32',
 *   combine(left, right) {
 *     for (let i = 0; i < left.length; i++) if (Math.abs(right[i]) > Math.abs(left[i])) left[i] = right[i];
 *   },
 * });
 * await comm.allReduce(errors, { op: widest });
 * ```
 */
export function defineOp<T extends DType>(definition: OpDefinition<T>): Op<T> {
  try {
    const given = readOptions(definition, ['name', 'dtype', 'width', 'identity', 'combine']);
    const [name, dtype] = [checkName(given.name), checkDType(given.dtype) as T];
    const width = checkInteger('width', given.width ?? 1, 1);
    if (typeof given.combine !== 'function') throw invalid('combine', 'a function', given.combine);
    const identity = given.identity === undefined ? undefined : checkIdentity(given.identity, dtype, width);
    return new CustomOp(name, dtype, width, identity, given.combine.bind(definition));
  } catch (error) {
    throw inCall('defineOp', error);
  }
}

function checkIdentity(identity: unknown, dtype: DType, width: number): TypedArray {
  const length = traitsOf(dtype).family === 'complex' ? 2 * width : width;
  const numbers = identity as ArrayLike<number> | null;
  if (typeof numbers !== 'object' || numbers?.length !== length)
    throw invalid('identity', `a list of ${length}, which is one record`, identity);
  return encode(dtype, numbers);
}
