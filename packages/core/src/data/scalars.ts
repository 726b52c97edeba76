import { CclError, invalid } from '../errors.js';
import { DTYPES, type DType } from './dtype.js';

export function checkInteger(name: string, value: unknown, least = 0, most = Number.MAX_SAFE_INTEGER): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most) return value + 0;
  throw notAnInteger(name, value, least, most);
}

function notAnInteger(name: string, value: unknown, least: number, most: number): CclError {
  if (most < Number.MAX_SAFE_INTEGER) return invalid(name, `an integer from ${least} to ${most}`, value);
  return invalid(name, least < 0 ? 'a safe integer' : `an integer of ${least} or more`, value);
}

export function checkRank(name: string, value: unknown, size: number): number {
  return checkInteger(name, value, 0, size - 1);
}

export function checkChoice<T>(name: string, value: unknown, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  throw invalid(name, `one of ${choices.join(', ')}`, value);
}

export function checkDType(value: unknown): DType {
  return checkChoice('dtype', value, DTYPES);
}

export function checkTimeout(value: unknown): number {
  if (typeof value === 'number' && value >= 0) return value;
  throw invalid('timeoutMs', 'a number of milliseconds or Infinity', value);
}

function copyOf(list: ArrayLike<unknown>): unknown[] {
  const copy = new Array<unknown>(list.length ?? 0);
  for (let index = 0; index < copy.length; index++) copy[index] = list[index];
  return copy;
}

/** The most items in any list that a call or an option takes. */
export const MOST_ITEMS = 2 ** 20;

/** Accepts an array or a typed array, and returns a copy that the caller cannot change. */
export function checkList(name: string, value: unknown, length?: number, most = MOST_ITEMS): unknown[] {
  const list = Array.isArray(value) || ArrayBuffer.isView(value) ? (value as ArrayLike<unknown>) : undefined;
  if (!list || (length !== undefined && list.length !== length)) {
    throw invalid(name, length === undefined ? 'a list' : `a list of ${length}, one for each rank`, value);
  }
  if (list.length > most) throw new CclError('LIMIT', `${name} may have ${most} items, and has ${list.length}`);
  return copyOf(list);
}

/** One count or offset for each of `size` ranks. */
export function checkCounts(name: string, value: unknown, size: number): number[] {
  const counts = checkList(name, value, size) as number[];
  for (let rank = 0; rank < size; rank++) {
    // The name is put together only for an error.
    if (!Number.isSafeInteger(counts[rank]) || counts[rank] < 0) checkInteger(`${name}[${rank}]`, counts[rank]);
    counts[rank] += 0;
  }
  return counts;
}
