import type { DType, ReduceOp } from '@ccl/core';
import type { Value } from './elements.js';

type Pair = readonly [number, number];

/** Whether `a` comes before `b` in the order in which −0 is below +0. */
const precedes = (a: number, b: number) => a < b || (a === b && Object.is(a, -0));

/** Whether `a` wins against another value. A NaN wins against any number. */
export function beats(op: 'min' | 'max', a: number | bigint, b: number | bigint): boolean {
  if (Number.isNaN(a) || Number.isNaN(b)) return Number.isNaN(a);
  const [lower, higher] = op === 'min' ? [a, b] : [b, a];
  return lower < higher || (Object.is(lower, -0) && Object.is(higher, 0));
}

export function identityOf(dtype: DType, op: ReduceOp): Value {
  const [, sign, bits] = /^([iu])(\d+)$/.exec(dtype === 'bool' ? 'u1' : dtype) ?? [];
  if (sign) {
    const least = sign === 'i' ? -(2n ** (BigInt(bits) - 1n)) : 0n;
    const greatest = least + 2n ** BigInt(bits) - 1n;
    return op === 'min' ? greatest : op === 'max' ? least : op === 'and' ? least | greatest : op === 'prod' ? 1n : 0n;
  }
  const greatest = dtype === 'f8e4m3' ? 448 : Infinity;
  const real = op === 'min' ? greatest : op === 'max' ? -greatest : op === 'prod' ? 1 : 0;
  return dtype.startsWith('c') ? [real, 0] : real;
}

function combineReal(op: ReduceOp, a: number, b: number): number {
  if (Number.isNaN(a) || Number.isNaN(b)) return NaN;
  if (op === 'min') return precedes(a, b) ? a : b;
  if (op === 'max') return precedes(a, b) ? b : a;
  return op === 'prod' ? a * b : a + b;
}

/** Integers are exact here. Wrapping commutes with every op but division, so it waits until they are stored. */
function combineIntegers(op: ReduceOp, a: bigint, b: bigint): bigint {
  switch (op) {
    case 'prod':
      return a * b;
    case 'min':
      return a < b ? a : b;
    case 'max':
      return a < b ? b : a;
    case 'and':
      return a & b;
    case 'or':
      return a | b;
    case 'xor':
      return a ^ b;
    default:
      return a + b;
  }
}

/**
 * Gives one element's reduction over the ranks, before it is stored. Values combine pairwise or, for `'chain'`, from left
 * to right, and their list is used up. A double holds a sum, product or quotient of two f32s closely enough that rounding
 * it again is exact.
 */
export function reducerOf(dtype: DType, op: ReduceOp, order: 'pairwise' | 'chain'): (values: Value[]) => Value {
  const round = dtype === 'f64' || dtype === 'c128' ? (real: number) => real : Math.fround;

  function combine(a: Value, b: Value): Value {
    if (typeof a === 'bigint') return combineIntegers(op, a, b as bigint);
    if (typeof a === 'number') return round(combineReal(op, a, b as number));
    const [[p, q], [r, s]] = [a, b as Pair];
    return op === 'prod'
      ? [round(round(p * r) - round(q * s)), round(round(p * s) + round(q * r))]
      : [round(p + r), round(q + s)];
  }

  return (values) => {
    const ranks = values.length;
    // Neighbours pair up, then neighbouring pairs, and so on. An odd one out waits for a wider round.
    const totals = order === 'chain' ? [values.reduce(combine)] : values;
    for (let width = 1; width < totals.length; width *= 2) {
      for (let i = 0; i + width < totals.length; i += 2 * width) totals[i] = combine(totals[i], totals[i + width]);
    }
    const total = totals[0];
    if (op !== 'avg') return total;
    if (typeof total === 'bigint')
      return (dtype.startsWith('i') ? BigInt.asIntN(64, total) : BigInt.asUintN(64, total)) / BigInt(ranks);
    return typeof total === 'number' ? round(total / ranks) : [round(total[0] / ranks), round(total[1] / ranks)];
  };
}
