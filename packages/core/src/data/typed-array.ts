import { CclError, invalid } from '../errors.js';
import { lookupIn } from '../lookup.js';
import { DTYPES, type DType, TRAITS, type TypedArray, traitsOf } from './dtype.js';
import { checkDType } from './scalars.js';

interface ArrayClass {
  new (length: number): TypedArray;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): TypedArray;
  readonly BYTES_PER_ELEMENT: number;
}

/** One built-in class of typed array. */
export interface ArrayKind {
  readonly name: string;
  /** A small number that no other kind has. */
  readonly code: number;
  /** This realm's class. */
  readonly BuiltIn: ArrayClass;
  /** The dtypes that it can carry. The first is what it means by itself. */
  readonly dtypes: readonly DType[];
  /** That first one, and its size. */
  readonly dtype: DType;
  readonly bytes: number;
  /** Whether it carries both integers and small floats. */
  readonly isAmbiguous: boolean;
}

const CARRIED = new Map<string, DType[]>([
  ['Uint8Array', ['u8']],
  ['Uint8ClampedArray', ['u8']],
  ['Float16Array', ['f16']],
]);
for (const dtype of DTYPES) {
  const { name } = TRAITS[dtype].carrier;
  CARRIED.set(name, [...new Set(CARRIED.get(name)).add(dtype)]);
}

export const ARRAY_KINDS = CARRIED.size;

function newKind(name: string, dtypes: readonly DType[], code: number): ArrayKind {
  const [dtype] = dtypes;
  const isAmbiguous = name === 'Uint8Array' || name === 'Uint16Array';
  return { name, code, BuiltIn: Reflect.get(globalThis, name), dtypes, dtype, bytes: TRAITS[dtype].bytes, isAmbiguous };
}

export const kindNamed = lookupIn<string, ArrayKind>(
  Object.fromEntries([...CARRIED].map(([name, dtypes], code) => [name, newKind(name, dtypes, code)])),
);

const tagOf = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Int8Array.prototype), Symbol.toStringTag)
  ?.get as () => string | undefined;

/** The kind of a typed array from any realm, and undefined for all else. */
export function kindOf(value: unknown): ArrayKind | undefined {
  const name = tagOf.call(value);
  return name === undefined ? undefined : kindNamed(name);
}

export function isTypedArray(value: unknown): value is TypedArray {
  return tagOf.call(value) !== undefined;
}

/** Checks that `array` has memory that stays put and can carry `dtype`, and returns its length in elements. */
export function checkArray(name: string, array: unknown, dtype: DType): number {
  checkCarries(name, array, dtype);
  checkStaysPut(name, array);
  return checkElements(name, array, array.byteLength, dtype);
}

export function checkCarries(name: string, array: unknown, dtype: unknown): asserts array is TypedArray {
  if (kindOf(array)?.dtypes.includes(dtype as DType)) return;
  throw invalid(name, `a ${TRAITS[checkDType(dtype)].carrier.name}, which carries dtype ${dtype}`, array);
}

/** Gives the array's buffer. */
export function checkStaysPut(name: string, array: TypedArray, byteLength = array.byteLength): ArrayBufferLike {
  const buffer: ArrayBufferLike & { resizable?: boolean; growable?: boolean } = array.buffer;
  if (buffer.resizable ?? buffer.growable) {
    throw new CclError('INVALID_ARGUMENT', `${name} must be on a buffer of fixed length, but its buffer is resizable`);
  }
  if (byteLength === 0 && isDetached(array)) {
    throw new CclError('INVALID_ARGUMENT', `${name} must own its memory, but its buffer is detached (transferred)`);
  }
  return buffer;
}

export function checkElements(name: string, array: TypedArray, byteLength: number, dtype: DType): number {
  const length = byteLength / traitsOf(dtype).bytes;
  if (!Number.isInteger(length)) throw invalid(`${name}.length`, `even, to hold ${dtype} pairs`, array.length);
  return length;
}

function isDetached(array: TypedArray): boolean {
  try {
    new Uint8Array(array.buffer, 0, 0);
    return false;
  } catch {
    return true;
  }
}

/** A zeroed array of the same class as `model`. A `Buffer` gives a `Buffer`, whose own constructor is deprecated. */
export function newArrayLike(model: TypedArray, bytes: number): TypedArray {
  const { BuiltIn } = kindOf(model) as ArrayKind;
  const length = bytes / model.BYTES_PER_ELEMENT;
  return model.constructor === BuiltIn ? new BuiltIn(length) : Reflect.construct(BuiltIn, [length], model.constructor);
}

/** Turns the runtime's refusal to allocate into `LIMIT`. */
export function allocating<T>(bytes: number, allocate: () => T): T {
  try {
    return allocate();
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new CclError('LIMIT', `cannot allocate an array of ${bytes} bytes: ${cause.message}`, { cause });
  }
}
