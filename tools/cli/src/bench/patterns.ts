// Benchmark data. Each block repeats one short period, so the oracle need only work out a period of the result.

import { type DType, encode, type ReduceOp, type TypedArray } from '@ccl/core';
import { elementBytes } from '@ccl/core/internal';

/** It is prime, so a misplaced tile cannot go unnoticed. */
export const PERIOD = 251;

export const bytesOf = (array: TypedArray) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

/** One period of each block of a rank's input. The values give the same result in any order, the ring's included. */
export function periodsOf(dtype: DType, op: ReduceOp, rank: number, blocks: number): TypedArray {
  const length = PERIOD * blocks * (dtype.startsWith('c') ? 2 : 1);
  const valueAt = (index: number) => (index * 37 + rank * 101) % 241;
  const numbers = Array.from({ length }, (_, index) =>
    op === 'prod' ? (-1) ** valueAt(index) : valueAt(index) % (dtype === 'bool' ? 2 : 241),
  );
  return encode(dtype, numbers);
}

/** The packed blocks of `lengths` in `data`, each with its period. */
function blocksIn(data: Buffer, dtype: DType, periods: TypedArray, lengths: readonly number[]) {
  const width = elementBytes(dtype);
  let end = 0;
  return lengths.map((length, index) => {
    end += length * width;
    const period = bytesOf(periods).subarray(index * PERIOD * width, (index + 1) * PERIOD * width);
    return { block: data.subarray(end - length * width, end), period };
  });
}

export function fillBlocks(...layout: Parameters<typeof blocksIn>): void {
  for (const { block, period } of blocksIn(...layout)) block.fill(period);
}

/** How many elements are not what `fillBlocks` would have written. */
export function countDifferences(...layout: Parameters<typeof blocksIn>): number {
  const width = elementBytes(layout[1]);
  let wrong = 0;
  for (const { block, period } of blocksIn(...layout)) {
    for (let at = 0; at < block.length; at += period.length) {
      const bytes = Math.min(period.length, block.length - at);
      if (block.compare(period, 0, bytes, at, at + bytes) === 0) continue;
      for (let i = 0; i < bytes; i += width) if (block.compare(period, i, i + width, at + i, at + i + width)) wrong++;
    }
  }
  return wrong;
}
