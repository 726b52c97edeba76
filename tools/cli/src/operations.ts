import type { Algorithm, DType, ReduceOp } from '@ccl/core';
import { elementBytes, type Pattern } from '@ccl/core/internal';

interface Shape {
  readonly call: Exclude<Pattern, 'barrier'>;
  /** Which buffers hold a block for each rank. */
  readonly divided?: 'input' | 'output' | 'both';
  /** What nccl-tests multiplies the algorithm's bandwidth by, to give the bus's. */
  busFactor(ranks: number): number;
}

const allButOwn = (ranks: number) => (ranks - 1) / ranks;

const OPERATIONS = {
  all_reduce: { call: 'allReduce', busFactor: (ranks) => 2 * allButOwn(ranks) },
  all_gather: { call: 'allGather', divided: 'output', busFactor: allButOwn },
  reduce_scatter: { call: 'reduceScatter', divided: 'input', busFactor: allButOwn },
  broadcast: { call: 'broadcast', busFactor: () => 1 },
  reduce: { call: 'reduce', busFactor: () => 1 },
  gather: { call: 'gather', divided: 'output', busFactor: allButOwn },
  scatter: { call: 'scatter', divided: 'input', busFactor: allButOwn },
  all_to_all: { call: 'allToAll', divided: 'both', busFactor: allButOwn },
  scan: { call: 'scan', busFactor: () => 1 },
} satisfies Record<string, Shape>;

export type OperationName = keyof typeof OPERATIONS;

export const shapeOf = (name: OperationName): Shape => OPERATIONS[name];

export const OPERATION_NAMES = Object.keys(OPERATIONS) as OperationName[];

/** What is measured, or predicted, at each size. */
export interface Variant {
  readonly dtype: DType;
  readonly op: ReduceOp;
  readonly root: number;
  readonly algorithm: Algorithm | 'auto';
}

/** The nearest that an operation comes to `size`, which is the larger of one rank's input and output. */
export function blocksOf(name: OperationName, dtype: DType, ranks: number, size: number) {
  const blocks = shapeOf(name).divided ? ranks : 1;
  const count = Math.max(Math.floor(size / elementBytes(dtype) / blocks), Math.min(size, 1));
  return { count, bytes: count * blocks * elementBytes(dtype) };
}

/** In GB/s, as nccl-tests has them. */
export function bandwidthsOf(name: OperationName, ranks: number, bytes: number, us: number) {
  const algbw = us > 0 ? bytes / us / 1000 : 0;
  return { algbw, busbw: algbw * shapeOf(name).busFactor(ranks) };
}

/** `total` elements in shares of 1, 1/2^skew, 1/3^skew and so on. The first takes what rounding leaves. */
export function skewed(total: number, ranks: number, skew = 2): number[] {
  const weights = Array.from({ length: ranks }, (_, rank) => 1 / (rank + 1) ** skew);
  const whole = weights.reduce((sum, weight) => sum + weight);
  const rest = weights.slice(1).map((weight) => Math.floor((total * weight) / whole));
  return [rest.reduce((left, count) => left - count, total), ...rest];
}
