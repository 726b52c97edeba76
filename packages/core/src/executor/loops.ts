// The kernels in plain JavaScript, which run anywhere.
//
// Each family has loops of its own, so that the runtime compiles each for the one or two array classes that it sees.
// Storing into a typed array is what rounds a float or wraps an integer.

import { type DType, TRAITS, traitsOf } from '../data/dtype.js';
import type { ReduceOp } from '../data/reduction.js';
import { SMALL_FLOATS } from '../data/small-float.js';
import { type Kernels, Place } from './kernels.js';

interface Values<T = number | bigint> {
  readonly length: number;
  [index: number]: T;
}

/** Sets `out[i]` to `a[i]` combined with `b[i]`. `out` may be `a` or `b`. */
type Loop<T = number | bigint> = (a: Values<T>, b: Values<T>, out: Values<T>) => void;

type Loops<T> = Partial<Record<ReduceOp, Loop<T>>>;

const FLOAT: Loops<number> = {
  sum(a, b, out) {
    for (let i = 0; i < out.length; i++) out[i] = a[i] + b[i];
  },
  prod(a, b, out) {
    for (let i = 0; i < out.length; i++) out[i] = a[i] * b[i];
  },
  min(a, b, out) {
    for (let i = 0; i < out.length; i++) out[i] = Math.min(a[i], b[i]);
  },
  max(a, b, out) {
    for (let i = 0; i < out.length; i++) out[i] = Math.max(a[i], b[i]);
  },
};

function elementwise<T>(combine: (a: T, b: T) => T): Loop<T> {
  return (a, b, out) => {
    for (let i = 0; i < out.length; i++) out[i] = combine(a[i], b[i]);
  };
}

const INTEGER: Loops<number> = {
  sum(a, b, out) {
    for (let i = 0; i < out.length; i++) out[i] = a[i] + b[i];
  },
  prod: elementwise(Math.imul),
  min: elementwise(Math.min),
  max: elementwise(Math.max),
  and: elementwise((a, b) => a & b),
  or: elementwise((a, b) => a | b),
  xor: elementwise((a, b) => a ^ b),
};

const BIG_INTEGER: Loops<bigint> = {
  sum: elementwise((a, b) => a + b),
  prod: elementwise((a, b) => a * b),
  min: elementwise((a: bigint, b) => (a < b ? a : b)),
  max: elementwise((a: bigint, b) => (a > b ? a : b)),
  and: elementwise((a, b) => a & b),
  or: elementwise((a, b) => a | b),
  xor: elementwise((a, b) => a ^ b),
};

function complexProduct(round: (value: number) => number): Loop<number> {
  return (x, y, out) => {
    for (let i = 0; i < out.length; i += 2) {
      const real = round(x[i] * y[i]) - round(x[i + 1] * y[i + 1]);
      out[i + 1] = round(x[i] * y[i + 1]) + round(x[i + 1] * y[i]);
      out[i] = real;
    }
  };
}

const COMPLEX: Partial<Record<DType, Loops<number>>> = {
  c64: { sum: FLOAT.sum, prod: complexProduct(Math.fround) },
  c128: { sum: FLOAT.sum, prod: complexProduct((value) => value) },
};

function loopFor(accumulator: DType, op: ReduceOp): Loop {
  const { family, bytes } = TRAITS[accumulator];
  const loops = COMPLEX[accumulator] ?? (family === 'float' ? FLOAT : bytes === 8 ? BIG_INTEGER : INTEGER);
  return loops[op === 'avg' ? 'sum' : op] as Loop;
}

function widen(dtype: DType, from: Values<number>, to: Values): void {
  const table = SMALL_FLOATS[dtype]?.table();
  if (table) for (let i = 0; i < to.length; i++) to[i] = table[from[i]];
  else if (dtype === 'bool') for (let i = 0; i < to.length; i++) to[i] = from[i] === 0 ? 0 : 1;
  else for (let i = 0; i < to.length; i++) to[i] = BigInt(from[i]);
}

function divide(from: Values, ranks: number, to: Values): void {
  const divisor = BigInt(ranks);
  if (typeof from[0] === 'bigint') for (let i = 0; i < to.length; i++) to[i] = (from[i] as bigint) / divisor;
  else for (let i = 0; i < to.length; i++) to[i] = (from[i] as number) / ranks;
}

function narrow(dtype: DType, from: Values, to: Values<number>): void {
  const format = SMALL_FLOATS[dtype];
  if (format) for (let i = 0; i < to.length; i++) to[i] = format.round(from[i] as number);
  else for (let i = 0; i < to.length; i++) to[i] = Number(from[i]);
}

function valuesAt<T = number | bigint>(dtype: DType, { buffer, at }: Place, count: number): Values<T> {
  const { carrier, bytes } = traitsOf(dtype);
  return new carrier(buffer, at, (count * bytes) / carrier.BYTES_PER_ELEMENT) as Values as Values<T>;
}

/** All ranks on a thread share them. */
const temporaries: Place[] = [];

export const LOOPS: Kernels = {
  mostBytes: Infinity,
  reaches: () => true,
  temporary(index, bytes) {
    if (!(temporaries[index]?.buffer.byteLength >= bytes)) temporaries[index] = new Place(new ArrayBuffer(bytes), 0);
    return temporaries[index];
  },
  copy: (from, to, bytes) => new Uint8Array(to.buffer, to.at, bytes).set(new Uint8Array(from.buffer, from.at, bytes)),
  widen: (dtype, accumulator, from, to, count) =>
    widen(dtype, valuesAt(dtype, from, count), valuesAt(accumulator, to, count)),
  apply: (dtype, op, a, b, to, count) =>
    loopFor(dtype, op)(valuesAt(dtype, a, count), valuesAt(dtype, b, count), valuesAt(dtype, to, count)),
  divide: (dtype, ranks, from, to, count) => divide(valuesAt(dtype, from, count), ranks, valuesAt(dtype, to, count)),
  narrow: (dtype, accumulator, from, to, count) =>
    narrow(dtype, valuesAt(accumulator, from, count), valuesAt(dtype, to, count)),
};
