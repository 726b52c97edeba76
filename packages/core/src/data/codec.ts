import { invalid } from '../errors.js';
import { type ArrayOf, type DType, newArray, TRAITS, type TypedArray, traitsOf, viewAs } from './dtype.js';
import { checkDType } from './scalars.js';
import { SMALL_FLOATS } from './small-float.js';
import { checkArray } from './typed-array.js';

type Decoded<T extends DType> = T extends 'f8e4m3' | 'f8e5m2' | 'f16' | 'bf16' ? Float32Array : ArrayOf<T>;

/**
 * Makes the array that carries `numbers` as `dtype`. Floats round once, to nearest even; integers truncate and wrap;
 * a complex element takes two numbers.
 *
 * @example
 * ```ts
 * await comm.allReduce(encode('bf16', [256, 0.1]), { dtype: 'bf16' });
 * ```
 */
export function encode<T extends DType>(dtype: T, numbers: ArrayLike<number | bigint | boolean>): ArrayOf<T> {
  const parts = TRAITS[checkDType(dtype)].family === 'complex' ? 2 : 1;
  if (typeof numbers !== 'object' || !Number.isInteger(numbers?.length / parts)) {
    throw invalid('numbers', parts === 1 ? 'a list' : `a list of even length, to make ${dtype} pairs`, numbers);
  }
  const array = newArray(dtype, numbers.length / parts);
  const convert = converterTo(dtype);
  for (let i = 0; i < array.length; i++) {
    const value = numbers[i];
    if (typeof value !== 'number' && typeof value !== 'bigint' && typeof value !== 'boolean') {
      throw invalid(`numbers[${i}]`, 'a number', value);
    }
    array[i] = convert(value);
  }
  return array;
}

function converterTo(dtype: DType): (value: number | bigint | boolean) => number | bigint {
  const format = SMALL_FLOATS[dtype];
  if (format) return (value) => format.round(Number(value));
  if (dtype === 'bool') return (value) => (value ? 1 : 0);
  if (traitsOf(dtype).family !== 'integer') return Number;
  if (traitsOf(dtype).bytes < 8) return (value) => Number(typeof value === 'bigint' ? BigInt.asIntN(32, value) : value);
  return (value) => BigInt(typeof value !== 'number' ? value : Number.isFinite(value) ? Math.trunc(value) : 0);
}

/**
 * Copies the values out of an array that carries `dtype`. Small floats come as a `Float32Array`.
 *
 * @example
 * ```ts
 * decode('f16', Uint16Array.of(0x3c00)); // Float32Array [1]
 * ```
 */
export function decode<T extends DType>(dtype: T, array: TypedArray): Decoded<T> {
  checkArray('array', array, dtype);
  const codes = viewAs(dtype, array);
  const values = SMALL_FLOATS[dtype]?.table();
  return (values ? Float32Array.from(codes as Uint16Array, (code) => values[code]) : codes.slice()) as Decoded<T>;
}
