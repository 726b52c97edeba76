import type { DType, TypedArray } from '@ccl/core';
import { newArray, viewAs } from '@ccl/core/internal';
import { ELEMENTS, type Value } from './elements.js';

// Arrays as lists of elements of a dtype, whatever class carries them.

export const bytesOf = (array: ArrayBufferView) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
const dataViewOf = (array: ArrayBufferView) => new DataView(array.buffer, array.byteOffset, array.byteLength);

export const sum = (lengths: readonly number[]): number => lengths.reduce((total, length) => total + length, 0);

export function lengthOf(dtype: DType, array: TypedArray): number {
  return array.byteLength / ELEMENTS[dtype].bytes;
}

export function indexTypeOf(array: TypedArray): DType {
  const sign = array instanceof Int32Array || array instanceof BigInt64Array ? 'i' : 'u';
  return `${sign}${array.BYTES_PER_ELEMENT === 4 ? 32 : 64}`;
}

/** Shares the array's memory. */
export function slice(dtype: DType, array: TypedArray, start: number, length: number): TypedArray {
  const { bytes } = ELEMENTS[dtype];
  return viewAs(dtype, bytesOf(array).subarray(start * bytes, (start + length) * bytes));
}

export function join(dtype: DType, pieces: readonly TypedArray[]): TypedArray {
  const joined = newArray(dtype, sum(pieces.map((piece) => lengthOf(dtype, piece))));
  let offset = 0;
  for (const piece of pieces) {
    bytesOf(joined).set(bytesOf(piece), offset);
    offset += piece.byteLength;
  }
  return joined;
}

/** Cuts consecutive blocks of these lengths. */
export function cut(dtype: DType, array: TypedArray, lengths: readonly number[]): TypedArray[] {
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return slice(dtype, array, end - length, length);
  });
}

export function readerOf(dtype: DType, array: TypedArray): (index: number) => Value {
  const [type, view] = [ELEMENTS[dtype], dataViewOf(array)];
  return (index) => type.read(view, index * type.bytes);
}

export function tabulate(dtype: DType, length: number, valueAt: (index: number) => Value): TypedArray {
  const [type, array] = [ELEMENTS[dtype], newArray(dtype, length)];
  const view = dataViewOf(array);
  for (let index = 0; index < length; index++) type.write(view, index * type.bytes, valueAt(index));
  return array;
}

/** Some number of leading bytes that are equal, found a word at a time. */
function equalPrefix(a: TypedArray, b: TypedArray): number {
  const [left, right, last] = [dataViewOf(a), dataViewOf(b), a.byteLength - 4];
  let at = 0;
  while (at <= last && left.getInt32(at, true) === right.getInt32(at, true)) at += 4;
  return at;
}

/**
 * Says where two arrays first differ, or gives undefined. Bits must be equal, except that with `anyNaN`, which is for
 * reduced values, any NaN equals any other.
 */
export function difference(dtype: DType, actual: TypedArray, expected: TypedArray, anyNaN = false): string | undefined {
  const [have, want] = [bytesOf(actual), bytesOf(expected)];
  if (have.length !== want.length)
    return `it has ${lengthOf(dtype, actual)} elements, not ${lengthOf(dtype, expected)}`;
  const [readHave, readWant] = [readerOf(dtype, actual), readerOf(dtype, expected)];
  for (let at = equalPrefix(actual, expected); at < have.length; at++) {
    if (have[at] === want[at]) continue;
    const index = Math.floor(at / ELEMENTS[dtype].bytes);
    const [a, b] = [[readHave(index)].flat(), [readWant(index)].flat()];
    if (anyNaN && a.every((part, i) => Object.is(part, b[i]))) continue;
    const hex = (array: TypedArray) =>
      [...bytesOf(slice(dtype, array, index, 1))]
        .map((byte) => byte.toString(16).padStart(2, '0'))
        .reverse()
        .join('');
    return `element ${index} is ${a} (0x${hex(actual)}), not ${b} (0x${hex(expected)})`;
  }
  return undefined;
}
