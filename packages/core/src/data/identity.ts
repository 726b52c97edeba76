import { encode } from './codec.js';
import { type DType, type TypedArray, traitsOf } from './dtype.js';
import type { ReduceOp } from './reduction.js';

/** The one float format that has no infinity. */
const GREATEST_F8E4M3 = 448;

function rangeOf(dtype: DType): [least: number | bigint, greatest: number | bigint] {
  const { family, bytes } = traitsOf(dtype);
  if (family === 'bool') return [0, 1];
  if (family !== 'integer') return dtype === 'f8e4m3' ? [-GREATEST_F8E4M3, GREATEST_F8E4M3] : [-Infinity, Infinity];
  const half = 1n << BigInt(8 * bytes - 1);
  return dtype.startsWith('i') ? [-half, half - 1n] : [0n, 2n * half - 1n];
}

/** The element that an op combines with any other to give that other. An average has none. */
export function identityOf(dtype: DType, op: ReduceOp): TypedArray {
  const [least, greatest] = rangeOf(dtype);
  const value = { sum: 0, avg: 0, or: 0, xor: 0, prod: 1, and: -1, min: greatest, max: least }[op];
  return encode(dtype, traitsOf(dtype).family === 'complex' ? [value, 0] : [value]);
}
