import type { Algorithm } from '../algorithms/algorithm.js';
import type { Descriptor } from '../backend/descriptor.js';
import type { Data, Device } from '../data/buffer.js';
import { CustomOp } from '../data/custom-op.js';
import type { DType } from '../data/dtype.js';
import { opsOf, type ReduceOp } from '../data/reduction.js';
import { checkChoice, checkCounts, checkInteger } from '../data/scalars.js';
import { invalid } from '../errors.js';
import type { Pattern, Variant } from '../plan/pattern.js';
import type { Block } from '../plan/plan.js';
import type { Limits } from './options.js';
import type { View } from './view.js';

/** The rank that checks a call. */
export interface Caller {
  readonly rank: number;
  readonly size: number;
  readonly device: Device;
}

/** A checked collective whose sizes every rank knows. */
export interface FixedRequest {
  readonly pattern: Pattern;
  readonly descriptor: Descriptor;
  readonly limits: Limits;
  readonly input: View;
  readonly output: View;
  /** What the call resolves to as its `output`. */
  readonly result: Data;
  /** Whether the output was made for this call, so that a repeat would need another. */
  readonly allocated: boolean;
  /** With the descriptor's count, this tells the blocks if they are even. */
  readonly stride: number;
  /** The table of blocks, if they are not. */
  readonly blocks: readonly Block[] | undefined;
  /** For a call that reports counts, the rows that come from each rank. */
  readonly counts: readonly number[] | undefined;
  readonly variant: Variant | undefined;
  /** Set if no one plan of a built-in op carries it out. */
  readonly extension: Extension | undefined;
}

/** What a reduction has beyond what endpoints know. A scan's average, and rank 0's exclusive scan, have neither part. */
export interface Extension {
  readonly op: CustomOp | undefined;
  readonly indices: View | undefined;
}

/** A checked collective in which ranks learn how much they receive. */
export interface LearnedRequest {
  readonly descriptor: Descriptor;
  readonly limits: Limits;
  readonly input: View;
  /** The caller's output, whose length is its capacity. */
  readonly output: View | undefined;
  readonly rowLength: number;
  /** What goes to each rank. Like all that follows, it is in elements. */
  readonly sends: readonly Block[];
  readonly expected: readonly number[] | undefined;
  readonly offsets: readonly number[] | undefined;
}

/** The caller's choice, or undefined for `'auto'`. */
export function checkAlgorithm(algorithm: unknown, supported: readonly Algorithm[]): Algorithm | undefined {
  if (algorithm === undefined || algorithm === 'auto') return undefined;
  if (supported.includes(algorithm as Algorithm)) return algorithm as Algorithm;
  throw invalid('algorithm', `one of auto, ${supported.join(', ')}`, algorithm);
}

export function checkOp(op: unknown, dtype: DType): ReduceOp {
  if (op === undefined && dtype !== 'bool') return 'sum';
  const ops = opsOf(dtype);
  if (ops.includes(op as ReduceOp)) return op as ReduceOp;
  if (typeof op === 'object' || typeof op === 'function')
    throw invalid('op', 'the name of an op, or one from defineOp', op);
  return checkChoice(`op for ${dtype}`, op === undefined ? 'sum' : op, ops);
}

export const customIn = (op: unknown): CustomOp | undefined => (op instanceof CustomOp ? op : undefined);

export function checkRowLength(rowLength: unknown = 1): number {
  return checkInteger('rowLength', rowLength, 1);
}

/** Checks counts or offsets that are given in rows, and returns them in elements. */
export function checkRows(name: string, value: unknown, size: number, rowLength: number): number[] {
  const elements = checkCounts(name, value, size);
  for (let rank = 0; rank < size; rank++) elements[rank] *= rowLength;
  if (!Number.isSafeInteger(sum(elements))) throw invalid(`the sum of ${name}`, 'below 2^53 elements', sum(elements));
  return elements;
}

export function checkLength(name: string, view: View, length: number, why: string): void {
  if (view.length !== length) throw invalid(`the length of ${name}`, `${length} (${why})`, view.length);
}

export function checkCapacity(name: string, view: View, length: number, why: string): void {
  if (view.length < length) throw invalid(`the length of ${name}`, `at least ${length} (${why})`, view.length);
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
