import type { DType, TypedArray } from '@ccl/core';
import { elementBytes, viewAs } from '@ccl/core/internal';
import { join, tabulate } from './oracle/arrays.js';

const FRACTION_BITS: Partial<Record<DType, bigint>> = {
  f8e4m3: 3n,
  f8e5m2: 2n,
  f16: 10n,
  bf16: 7n,
  f32: 23n,
  f64: 52n,
};

/** The dtype of each half of a complex one. */
export const partOf = (dtype: DType): DType => (dtype === 'c64' ? 'f32' : dtype === 'c128' ? 'f64' : dtype);

/** Elements with these bit patterns. A complex element takes two. */
export function fromCodes(dtype: DType, codes: readonly bigint[]): TypedArray {
  const unsigned = `u${8 * elementBytes(partOf(dtype))}` as DType;
  return viewAs(
    dtype,
    tabulate(unsigned, codes.length, (index) => codes[index]),
  );
}

/** The bit patterns at which arithmetic goes wrong: zeros, subnormals, the least and greatest, infinities and NaNs. */
export function extremeCodes(dtype: DType): bigint[] {
  if (dtype === 'bool') return [0n, 1n];
  const sign = 1n << BigInt(8 * elementBytes(partOf(dtype)) - 1);
  const fractionBits = FRACTION_BITS[partOf(dtype)];
  if (fractionBits === undefined) return [0n, 1n, 2n, 3n, sign - 1n, sign, sign + 1n, 2n * sign - 2n, 2n * sign - 1n];
  const unit = 1n << fractionBits;
  const [one, top] = [sign / 2n - unit, sign - unit];
  const positive = [
    0n,
    1n,
    unit - 1n,
    unit,
    one,
    one + 1n,
    one + unit + unit / 2n,
    top - 1n,
    top,
    top + 1n,
    sign - 2n,
    sign - 1n,
  ];
  return positive.flatMap((code) => [code, code + sign]);
}

/** Two arrays in which each extreme value meets each, both in the body of a vectorised loop and in its tail. */
export function extremePairs(dtype: DType): [TypedArray, TypedArray] {
  const codes = extremeCodes(dtype);
  const pairs = codes.flatMap((a, i) => codes.map((b, j) => ({ a, b, other: codes[(i + 2 * j) % codes.length] })));
  const side = (pick: (pair: (typeof pairs)[number]) => bigint) =>
    fromCodes(
      dtype,
      pairs.flatMap((pair) => (partOf(dtype) === dtype ? [pick(pair)] : [pick(pair), pair.other])),
    );
  const repeated = (array: TypedArray) => join(dtype, new Array(Math.ceil(200 / pairs.length)).fill(array));
  return [repeated(side(({ a }) => a)), repeated(side(({ b }) => b))];
}
