import { type Backend, type Device, type Program, run } from '@ccl/core';
import { bytesOf } from '../oracle/arrays.js';

const tagOf = (value: unknown) => Object.prototype.toString.call(value).slice('[object '.length, -1);
const show = (value: unknown) =>
  Object.is(value, -0) ? '-0' : typeof value === 'string' ? JSON.stringify(value.slice(0, 80)) : String(value);

function entriesOf(value: object): Map<unknown, unknown> {
  if (value instanceof Map) return value;
  if (value instanceof Set) return new Map([...value].entries());
  return new Map(value instanceof Date ? [['time', value.getTime()]] : Object.entries(value));
}

/** Where and how two values first differ. Numbers are equal only if their bits are, or if both are NaN. */
function differenceIn(path: string, a: unknown, b: unknown, seen: Map<object, unknown>): string | undefined {
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null)
    return Object.is(a, b) ? undefined : `${path} is ${show(a)} on the first backend and ${show(b)} on the second`;
  if (tagOf(a) !== tagOf(b)) return differenceIn(`the class of ${path}`, tagOf(a), tagOf(b), seen);
  if (seen.get(a) === b) return undefined;
  seen.set(a, b);
  if (/ArrayBuffer|DataView/.test(tagOf(a))) return differenceIn(path, bytesIn(a), bytesIn(b), seen);
  if (Array.isArray(a) || ArrayBuffer.isView(a)) {
    const [x, y] = [a, b] as unknown as ArrayLike<unknown>[];
    let difference = differenceIn(`${path}.length`, x.length, y.length, seen);
    for (let i = 0; i < x.length && !difference; i++)
      if (!Object.is(x[i], y[i])) difference = differenceIn(`${path}[${i}]`, x[i], y[i], seen);
    return difference;
  }
  if ('free' in a && 'read' in a)
    throw new TypeError(`${path} is a device buffer, which closes with its rank. Return what read() gives.`);
  const [x, y] = [entriesOf(a), entriesOf(b)];
  for (const key of new Set([...x.keys(), ...y.keys()])) {
    const difference = differenceIn(`${path}.${String(key)}`, x.get(key), y.get(key), seen);
    if (difference) return difference;
  }
  return undefined;
}

const bytesIn = (value: object) => (ArrayBuffer.isView(value) ? bytesOf(value) : new Uint8Array(value as ArrayBuffer));

/**
 * Runs a program on one backend and then on another, and throws unless each rank returns the same bits on both. Where a
 * backend has only some of its ranks in this process, those are compared. It gives the first backend's results.
 *
 * @example
 * ```ts
 * await expectSameBits(simulator({ ranks: 4 }), tcp({ ranks: 4 }), train);
 * ```
 */
export async function expectSameBits<A extends Device, B extends Device, T>(
  first: Backend<A>,
  second: Backend<B>,
  program: Program<A | B, T>,
): Promise<T[]> {
  const resultsOn = (backend: Backend<A | B>) =>
    run(backend, async (comm) => ({ rank: comm.rank, size: comm.size, result: await program(comm) }));
  const [ours, theirs] = [await resultsOn(first), await resultsOn(second)];
  if (ours[0].size !== theirs[0].size)
    throw new Error(`the first backend has ${ours[0].size} ranks, and the second ${theirs[0].size}`);
  const others = new Map(theirs.map(({ rank, result }) => [rank, result]));
  const shared = ours.filter(({ rank }) => others.has(rank));
  if (shared.length === 0) throw new Error('no rank is in this process on both backends');
  for (const { rank, result } of shared) {
    const difference = differenceIn('result', result, others.get(rank), new Map());
    if (difference) throw new Error(`on rank ${rank}, ${difference}`);
  }
  return ours.map(({ result }) => result);
}
