import { codesOf, lookupIn } from '../lookup.js';
import { type DType, type Family, traitsOf } from './dtype.js';

/** Every {@link ReduceOp}. The wire format stores an op as its index here, so new ones go at the end. */
export const REDUCE_OPS = ['sum', 'prod', 'min', 'max', 'avg', 'and', 'or', 'xor'] as const;

/** How the ranks' values combine. */
export type ReduceOp = (typeof REDUCE_OPS)[number];

export const opCode = codesOf(REDUCE_OPS);

const REAL_OPS: readonly ReduceOp[] = ['sum', 'prod', 'min', 'max', 'avg'];

const opsOfFamily = lookupIn<Family, readonly ReduceOp[]>({
  bool: ['min', 'max', 'and', 'or', 'xor'],
  integer: REDUCE_OPS,
  'small float': REAL_OPS,
  float: REAL_OPS,
  complex: ['sum', 'prod', 'avg'],
});

/** The ops that can reduce a dtype. */
export function opsOf(dtype: DType): readonly ReduceOp[] {
  return opsOfFamily(traitsOf(dtype).family);
}

/** The dtype in which partial results are computed and sent. */
export function accumulatorOf(dtype: DType, op: ReduceOp): DType {
  const { family } = traitsOf(dtype);
  if (family === 'small float') return 'f32';
  if (family === 'integer' && op === 'avg') return dtype.startsWith('i') ? 'i64' : 'u64';
  return dtype;
}

/** Where a list of `length` values splits to be combined: at the largest power of two below its length. */
export function pairwiseSplit(length: number): number {
  return 2 ** (31 - Math.clz32(length - 1));
}
