// Each family has loops of its own, so that the runtime compiles each for the one or two array classes that it sees.
// Storing into a typed array is what rounds a float or wraps an integer.

import { type DType, TRAITS } from '../data/dtype.js';
import type { ReduceOp } from '../data/reduction.js';

export interface Values<T = number | bigint> {
  readonly length: number;
  [index: number]: T;
}

/** Sets `out[i]` to `a[i]` combined with `b[i]`. `out` may be `a` or `b`. */
type Kernel<T = number | bigint> = (a: Values<T>, b: Values<T>, out: Values<T>) => void;

type Kernels<T> = Partial<Record<ReduceOp, Kernel<T>>>;

const FLOAT: Kernels<number> = {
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

function elementwise<T>(combine: (a: T, b: T) => T): Kernel<T> {
  return (a, b, out) => {
    for (let i = 0; i < out.length; i++) out[i] = combine(a[i], b[i]);
  };
}

const INTEGER: Kernels<number> = {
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

const BIG_INTEGER: Kernels<bigint> = {
  sum: elementwise((a, b) => a + b),
  prod: elementwise((a, b) => a * b),
  min: elementwise((a: bigint, b) => (a < b ? a : b)),
  max: elementwise((a: bigint, b) => (a > b ? a : b)),
  and: elementwise((a, b) => a & b),
  or: elementwise((a, b) => a | b),
  xor: elementwise((a, b) => a ^ b),
};

function complexProduct(round: (value: number) => number): Kernel<number> {
  return (x, y, out) => {
    for (let i = 0; i < out.length; i += 2) {
      const real = round(x[i] * y[i]) - round(x[i + 1] * y[i + 1]);
      out[i + 1] = round(x[i] * y[i + 1]) + round(x[i + 1] * y[i]);
      out[i] = real;
    }
  };
}

const COMPLEX: Partial<Record<DType, Kernels<number>>> = {
  c64: { sum: FLOAT.sum, prod: complexProduct(Math.fround) },
  c128: { sum: FLOAT.sum, prod: complexProduct((value) => value) },
};

/** The kernel for arrays of an accumulator type. An average is a sum until it is finished. */
export function kernelFor(accumulator: DType, op: ReduceOp): Kernel {
  const { family, bytes } = TRAITS[accumulator];
  const kernels = COMPLEX[accumulator] ?? (family === 'float' ? FLOAT : bytes === 8 ? BIG_INTEGER : INTEGER);
  return kernels[op === 'avg' ? 'sum' : op] as Kernel;
}
