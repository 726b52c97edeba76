import { CclError, invalid } from '../errors.js';
import { DTYPES, type DType, TRAITS, type TypedArray } from './dtype.js';
import { checkDType } from './scalars.js';

/** For each class of typed array, the dtypes that it can carry. The first is what it means by itself. */
const CARRIED = new Map<string | undefined, DType[]>([
  ['Uint8Array', ['u8']],
  ['Uint8ClampedArray', ['u8']],
  ['Float16Array', ['f16']],
]);
for (const dtype of DTYPES) {
  const { name } = TRAITS[dtype].carrier;
  CARRIED.set(name, [...new Set(CARRIED.get(name)).add(dtype)]);
}

const tagOf = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Int8Array.prototype), Symbol.toStringTag)
  ?.get as () => string | undefined;

/** The built-in class of a typed array, from any realm, and undefined for all else. */
export function classOf(value: unknown): string | undefined {
  return tagOf.call(value);
}

/** The dtypes that a value can carry, if it is a typed array. */
export function dtypesOf(value: unknown): readonly DType[] | undefined {
  return CARRIED.get(classOf(value));
}

export function isTypedArray(value: unknown): value is TypedArray {
  return classOf(value) !== undefined;
}

/** Checks that `array` has memory that stays put and can carry `dtype`, and returns its length in elements. */
export function checkArray(name: string, array: unknown, dtype: DType): number {
  checkCarries(name, array, dtype);
  checkStaysPut(name, array);
  return checkElements(name, array, array.byteLength, dtype);
}

export function checkCarries(name: string, array: unknown, dtype: unknown): asserts array is TypedArray {
  if (dtypesOf(array)?.includes(dtype as DType)) return;
  throw invalid(name, `a ${TRAITS[checkDType(dtype)].carrier.name}, which carries dtype ${dtype}`, array);
}

export function checkStaysPut(name: string, array: TypedArray): void {
  const buffer: ArrayBufferLike & { resizable?: boolean; growable?: boolean } = array.buffer;
  if (buffer.resizable || buffer.growable) {
    throw new CclError('INVALID_ARGUMENT', `${name} must be on a buffer of fixed length, but its buffer is resizable`);
  }
  if (array.length === 0 && isDetached(array)) {
    throw new CclError('INVALID_ARGUMENT', `${name} must own its memory, but its buffer is detached (transferred)`);
  }
}

export function checkElements(name: string, array: TypedArray, byteLength: number, dtype: DType): number {
  const length = byteLength / TRAITS[dtype].bytes;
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

interface ArrayClass {
  new (length: number): TypedArray;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): TypedArray;
}

const BUILT_INS = new Map([...CARRIED.keys()].map((name) => [name, Reflect.get(globalThis, name as string)]));

/** This realm's built-in class for a typed array. */
export const builtInClassOf = (array: TypedArray): ArrayClass => BUILT_INS.get(classOf(array));

/** A zeroed array of the same class as `model`. A `Buffer` gives a `Buffer`, whose own constructor is deprecated. */
export function newArrayLike(model: TypedArray, bytes: number): TypedArray {
  const [BuiltIn, length] = [builtInClassOf(model), bytes / model.BYTES_PER_ELEMENT];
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
