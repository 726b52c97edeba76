import { invalid } from '../errors.js';
import type { Data } from './buffer.js';
import type { DType, TypedArray } from './dtype.js';
import { checkDType, checkInteger, checkList } from './scalars.js';

/** Elements in row-major order, with what is needed to read them. No dimensions means one element. */
export interface ShapedArray<X extends Data = TypedArray> {
  readonly dtype: DType;
  readonly shape: readonly number[];
  readonly data: X;
}

export const MAX_DIMENSIONS = 255;

/** The number of elements. It may be too large to be exact, and a zero extent gives 0 even then. */
export function elementsIn(shape: readonly number[]): number {
  return shape.includes(0) ? 0 : shape.reduce((product, extent) => product * extent, 1);
}

/** Checks all but the data, which the caller holds against `elementsIn(shape)`. */
export function checkHead(array: unknown): { dtype: DType; shape: number[]; data: unknown } {
  if (typeof array !== 'object' || array === null || !('shape' in array)) {
    throw invalid('array', 'an object with dtype, shape and data', array);
  }
  const { dtype, shape, data } = array as Record<string, unknown>;
  const extents = checkList('shape', shape);
  checkInteger('the number of dimensions', extents.length, 0, MAX_DIMENSIONS);
  return { dtype: checkDType(dtype), shape: extents.map((extent, i) => checkInteger(`shape[${i}]`, extent)), data };
}
