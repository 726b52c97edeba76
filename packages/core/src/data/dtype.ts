import { codesOf, lookupIn } from '../lookup.js';

/** Every {@link DType}. The wire format stores a dtype as its index here, so new ones go at the end. */
export const DTYPES = [
  'bool',
  'i8',
  'u8',
  'i16',
  'u16',
  'i32',
  'u32',
  'i64',
  'u64',
  'f8e4m3',
  'f8e5m2',
  'f16',
  'bf16',
  'f32',
  'f64',
  'c64',
  'c128',
] as const;

/** The type of an element. A complex pair is one element. */
export type DType = (typeof DTYPES)[number];

export const dtypeCode = codesOf(DTYPES);

/** Any typed array, `Buffer` and `Float16Array` included. */
export interface TypedArray extends ArrayBufferView {
  readonly length: number;
  readonly BYTES_PER_ELEMENT: number;
  /** Part of it, sharing its memory. */
  subarray(start?: number, end?: number): TypedArray;
}

/** The typed array that carries elements of dtype `T`. */
export type ArrayOf<T extends DType> = {
  bool: Uint8Array;
  i8: Int8Array;
  u8: Uint8Array;
  i16: Int16Array;
  u16: Uint16Array;
  i32: Int32Array;
  u32: Uint32Array;
  i64: BigInt64Array;
  u64: BigUint64Array;
  f8e4m3: Uint8Array;
  f8e5m2: Uint8Array;
  f16: Uint16Array;
  bf16: Uint16Array;
  f32: Float32Array;
  f64: Float64Array;
  c64: Float32Array;
  c128: Float64Array;
}[T];

interface Carrier<T extends DType> {
  new (length: number): ArrayOf<T>;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): ArrayOf<T>;
  readonly name: string;
  readonly BYTES_PER_ELEMENT: number;
}

export type Family = 'bool' | 'integer' | 'small float' | 'float' | 'complex';

interface Traits<T extends DType> {
  readonly carrier: Carrier<T>;
  readonly bytes: number;
  readonly family: Family;
}

export const TRAITS: { readonly [T in DType]: Traits<T> } = {
  bool: { carrier: Uint8Array, bytes: 1, family: 'bool' },
  i8: { carrier: Int8Array, bytes: 1, family: 'integer' },
  u8: { carrier: Uint8Array, bytes: 1, family: 'integer' },
  i16: { carrier: Int16Array, bytes: 2, family: 'integer' },
  u16: { carrier: Uint16Array, bytes: 2, family: 'integer' },
  i32: { carrier: Int32Array, bytes: 4, family: 'integer' },
  u32: { carrier: Uint32Array, bytes: 4, family: 'integer' },
  i64: { carrier: BigInt64Array, bytes: 8, family: 'integer' },
  u64: { carrier: BigUint64Array, bytes: 8, family: 'integer' },
  f8e4m3: { carrier: Uint8Array, bytes: 1, family: 'small float' },
  f8e5m2: { carrier: Uint8Array, bytes: 1, family: 'small float' },
  f16: { carrier: Uint16Array, bytes: 2, family: 'small float' },
  bf16: { carrier: Uint16Array, bytes: 2, family: 'small float' },
  f32: { carrier: Float32Array, bytes: 4, family: 'float' },
  f64: { carrier: Float64Array, bytes: 8, family: 'float' },
  c64: { carrier: Float32Array, bytes: 8, family: 'complex' },
  c128: { carrier: Float64Array, bytes: 16, family: 'complex' },
};

export const traitsOf = lookupIn<DType, unknown>(TRAITS) as <T extends DType>(dtype: T) => Traits<T>;

/** The size of one element. */
export function elementBytes(dtype: DType): number {
  return traitsOf(dtype).bytes;
}

/** A zeroed typed array of `length` elements. */
export function newArray<T extends DType>(dtype: T, length: number): ArrayOf<T> {
  const { carrier, bytes } = traitsOf(dtype);
  return new carrier((length * bytes) / carrier.BYTES_PER_ELEMENT);
}

/** The same memory as an array of `dtype`. It must be aligned for that array's class. */
export function viewAs<T extends DType>(dtype: T, memory: ArrayBufferView): ArrayOf<T> {
  const { carrier } = traitsOf(dtype);
  return new carrier(memory.buffer, memory.byteOffset, memory.byteLength / carrier.BYTES_PER_ELEMENT);
}

/** The bytes of `length` elements that start at element `offset`, without a copy. */
export function bytesOf(memory: ArrayBufferView, dtype: DType, offset: number, length: number): Uint8Array {
  const { bytes } = traitsOf(dtype);
  return new Uint8Array(memory.buffer, memory.byteOffset + offset * bytes, length * bytes);
}
