// Posting an error keeps its message and stack, and loses its class, its code and its other properties.

import { CclError } from '@ccl/core';
import { ERROR_CODES, reasonText } from '@ccl/core/internal';

/** What a worker threw, in a form that can be posted. */
export type Thrown =
  | { readonly value: unknown }
  | { readonly name: string; readonly properties: readonly (readonly [string, Thrown, isEnumerable: boolean])[] };

const BUILT_IN = [TypeError, RangeError, SyntaxError, ReferenceError, EvalError, URIError];
const MOST_DEPTH = 8;

export function pack(thrown: unknown, depth = 0): Thrown {
  if (thrown instanceof Error && depth < MOST_DEPTH) {
    const keys = [...new Set(['message', 'stack', ...Object.getOwnPropertyNames(thrown)])];
    const isEnumerable = (key: string) => Object.prototype.propertyIsEnumerable.call(thrown, key);
    const properties = keys.map((key) => [key, pack(Reflect.get(thrown, key), depth + 1), isEnumerable(key)] as const);
    return { name: String(thrown.name), properties };
  }
  try {
    return { value: structuredClone(thrown) };
  } catch {
    return { value: reasonText(thrown) };
  }
}

export function unpack(thrown: Thrown): unknown {
  if ('value' in thrown) return thrown.value;
  const { name, properties } = thrown;
  const error =
    name === 'CclError'
      ? new CclError(ERROR_CODES[0], '')
      : new (BUILT_IN.find((Class) => Class.name === name) ?? Error)();
  const define = (key: string, value: unknown, enumerable: boolean) =>
    Object.defineProperty(error, key, { value, enumerable, writable: true, configurable: true });
  if (error.name !== name) define('name', name, false);
  for (const [key, value, isEnumerable] of properties) define(key, unpack(value), isEnumerable);
  return error;
}
