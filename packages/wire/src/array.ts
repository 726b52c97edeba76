import { CclError, type DType, type ShapedArray, type TypedArray } from '@ccl/core';
import {
  checkArray,
  checkHead,
  checkInteger,
  DTYPES,
  elementBytes,
  elementsIn,
  invalid,
  viewAs,
} from '@ccl/core/internal';
import { aligned, checkedBytes, concat, type DecodeLimits, malformed, Reader, Writer } from './bytes.js';

/** The dtype is in the first byte's low five bits. The other three hold the format's version less one. */
const VERSION_SHIFT = 5;

/** What comes before an array's elements. */
export interface ArrayHead {
  readonly dtype: DType;
  readonly shape: readonly number[];
}

/** The dtype and shape alone. */
export function encodeArrayHead(head: ArrayHead): Uint8Array {
  const { dtype, shape } = checkHead(head);
  const writer = new Writer().choice('dtype', DTYPES, dtype).u8(shape.length);
  for (const extent of shape) writer.count(extent);
  return writer.finish();
}

/**
 * The bytes of elements `start` up to `end`, borrowed from the array. The head followed by consecutive ranges is the
 * whole encoding, so a large array can be written in pieces.
 */
export function encodeArrayRange(array: ShapedArray, start = 0, end?: number): Uint8Array {
  const { dtype, shape } = checkHead(array);
  const length = checkArray('data', array.data, dtype);
  if (length !== elementsIn(shape))
    throw invalid('the length of data', `${elementsIn(shape)}, as its shape says`, length);
  const count = checkInteger('end', end ?? length, checkInteger('start', start, 0, length), length) - start;
  const size = elementBytes(dtype);
  const bytes = new Uint8Array(array.data.buffer, array.data.byteOffset + start * size, count * size);
  if (hasBadBool(dtype, bytes)) throw new CclError('INVALID_ARGUMENT', 'data must hold only 0 and 1, since it is bool');
  return bytes;
}

/**
 * An array in a form that describes itself and keeps every bit.
 *
 * @example
 * ```ts
 * const bytes = encodeArray({ dtype: 'f32', shape: [2, 1], data: Float32Array.of(1, -0) });
 * decodeArray(bytes).shape; // [2, 1]
 * ```
 */
export function encodeArray(array: ShapedArray): Uint8Array {
  return concat([encodeArrayHead(array), encodeArrayRange(array)]);
}

/** Reads the head from the start of an encoded array, and says where the elements start and how long they are. */
export function decodeArrayHead(
  bytes: Uint8Array,
  limits: DecodeLimits = {},
): ArrayHead & { headBytes: number; dataBytes: number } {
  const reader = new Reader(bytes, "an array's head");
  const version = (bytes[0] >> VERSION_SHIFT) + 1;
  if (version !== 1) throw malformed(`an array has format version ${version}, and this is version 1`);
  const dtype = reader.choice('dtype', DTYPES);
  const shape = Array.from({ length: reader.u8() }, () => reader.count('an extent'));
  const dataBytes = checkedBytes('an array', elementsIn(shape), dtype, limits);
  return { dtype, shape, headBytes: bytes.length - reader.remaining, dataBytes };
}

/** Whole elements from anywhere in an encoded array. They borrow from `bytes` where it is aligned. */
export function decodeArrayRange(dtype: DType, bytes: Uint8Array): TypedArray {
  if (bytes.length % elementBytes(dtype) !== 0)
    throw malformed(`${bytes.length} bytes are not whole ${dtype} elements`);
  if (hasBadBool(dtype, bytes)) throw malformed('a bool element is neither 0 nor 1');
  return viewAs(dtype, aligned(bytes, dtype));
}

/** Decodes exactly one array. Its data borrows from `bytes` where that is aligned. */
export function decodeArray(bytes: Uint8Array, limits: DecodeLimits = {}): ShapedArray {
  const { dtype, shape, headBytes, dataBytes } = decodeArrayHead(bytes, limits);
  if (bytes.length - headBytes !== dataBytes) {
    throw malformed(
      `an array has ${bytes.length - headBytes} bytes of elements where its shape calls for ${dataBytes}`,
    );
  }
  return { dtype, shape, data: decodeArrayRange(dtype, bytes.subarray(headBytes)) };
}

function hasBadBool(dtype: DType, bytes: Uint8Array): boolean {
  return dtype === 'bool' && bytes.some((byte) => byte > 1);
}
