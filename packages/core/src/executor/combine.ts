import { type DType, elementBytes, viewAs } from '../data/dtype.js';
import { accumulatorOf, pairwiseSplit, type ReduceOp } from '../data/reduction.js';
import { SMALL_FLOATS } from '../data/small-float.js';
import type { Port } from '../plan/lower.js';
import { kernelFor, type Values } from './kernels.js';

interface Reduction {
  readonly dtype: DType;
  readonly op: ReduceOp;
  /** What an average is divided by. */
  readonly ranks: number;
}

type Typed = Record<'from' | 'to', readonly Pick<Port, 'holds' | 'dtype'>[]>;

/** One tile for each level of the pairwise split. Steps never interleave, so all ranks on a thread share them. */
const temporaries: Uint8Array[] = [];

function temporary(level: number, bytes: number): Uint8Array {
  if (!(temporaries[level]?.length >= bytes)) temporaries[level] = new Uint8Array(bytes);
  return temporaries[level].subarray(0, bytes);
}

/** Computes one tile of a step into `target`, which may be one of the `sources`. */
export function combine(reduction: Reduction, step: Typed, sources: Uint8Array[], target: Uint8Array): void {
  const { dtype, op } = reduction;
  const accumulator = accumulatorOf(dtype, op);
  const kernel = kernelFor(accumulator, op);
  const [{ holds, dtype: targetDtype }] = step.to;
  const bytes = (target.length / elementBytes(targetDtype)) * elementBytes(accumulator);
  const spare = (level: number): Values => viewAs(accumulator, temporary(level, bytes));
  const out = viewAs(targetDtype, target);
  const total = targetDtype === accumulator ? out : spare(0);

  function fold(start: number, end: number, level: number, into?: Values): Values {
    if (end - start === 1) {
      const values = viewAs(step.from[start].dtype, sources[start]);
      const widens = step.from[start].holds === 'input' && (dtype !== accumulator || dtype === 'bool');
      return widens ? widen(dtype, values as Values<number>, into ?? spare(level)) : values;
    }
    const middle = start + pairwiseSplit(end - start);
    const left = fold(start, middle, level);
    const right = fold(middle, end, level + 1);
    const combined = into ?? spare(level);
    kernel(left, right, combined);
    return combined;
  }

  const sum = fold(0, sources.length, 0, total);
  const values = holds === 'result' && op === 'avg' ? divide(sum, reduction.ranks, total) : sum;
  if (total !== out) narrow(dtype, values, out as Values<number>);
  else if (values !== out) target.set(sources[0]);
}

function widen(dtype: DType, from: Values<number>, to: Values): Values {
  const table = SMALL_FLOATS[dtype]?.table();
  if (table) for (let i = 0; i < to.length; i++) to[i] = table[from[i]];
  else if (dtype === 'bool') for (let i = 0; i < to.length; i++) to[i] = from[i] === 0 ? 0 : 1;
  else for (let i = 0; i < to.length; i++) to[i] = BigInt(from[i]);
  return to;
}

function divide(from: Values, ranks: number, to: Values): Values {
  const divisor = BigInt(ranks);
  if (typeof from[0] === 'bigint') for (let i = 0; i < to.length; i++) to[i] = (from[i] as bigint) / divisor;
  else for (let i = 0; i < to.length; i++) to[i] = (from[i] as number) / ranks;
  return to;
}

function narrow(dtype: DType, from: Values, to: Values<number>): void {
  const format = SMALL_FLOATS[dtype];
  if (format) for (let i = 0; i < to.length; i++) to[i] = format.round(from[i] as number);
  else for (let i = 0; i < to.length; i++) to[i] = Number(from[i]);
}
