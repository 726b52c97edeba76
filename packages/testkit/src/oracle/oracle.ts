import type { Algorithm, DType, ReduceOp, TypedArray } from '@ccl/core';
import { cut, join, lengthOf, readerOf, slice, tabulate } from './arrays.js';
import type { Value } from './elements.js';
import { reducerOf } from './reduction.js';

/** The collectives that move data. */
export const OPERATIONS = [
  'allReduce',
  'reduce',
  'broadcast',
  'allGather',
  'reduceScatter',
  'gather',
  'scatter',
  'allToAll',
  'allToAllV',
  'allToAllVC',
  'allGatherV',
  'gatherV',
  'scatterV',
  'reduceScatterV',
] as const;

/** The name of a collective that has data. */
export type Operation = (typeof OPERATIONS)[number];

/** A collective with every rank's input. Blocks are packed, and counts are in elements. */
export interface Collective {
  readonly operation: Operation;
  readonly dtype: DType;
  readonly inputs: readonly TypedArray[];
  readonly op?: ReduceOp | undefined;
  readonly root?: number | undefined;
  /** It matters only if it is `'ring'`, which combines in an order of its own. */
  readonly algorithm?: Algorithm | 'auto' | undefined;
  readonly outputDtype?: DType | undefined;
  /** For `scatterV` and `reduceScatterV`. */
  readonly counts?: readonly number[] | undefined;
  /** For `allToAllV` and `allToAllVC`, with a row for each sender. */
  readonly matrix?: readonly (readonly number[])[] | undefined;
}

/** What one rank should end up with. */
export interface Expectation {
  /** Undefined on a rank that gets nothing. */
  readonly output: TypedArray | undefined;
  /** The length of what comes from each rank. */
  readonly counts: readonly number[];
}

/**
 * Each rank's result, computed in one place, slowly and from the definitions. It shares no arithmetic with any backend.
 *
 * @example
 * ```ts
 * oracle({ operation: 'allReduce', dtype: 'i32', inputs: [Int32Array.of(1), Int32Array.of(2)] })[0].output; // [3]
 * ```
 */
export function oracle(collective: Collective): Expectation[] {
  const { operation, dtype, inputs, root = 0 } = collective;
  const size = inputs.length;
  const nothing = slice(dtype, inputs[0], 0, 0);
  const blocksOf = (array: TypedArray, lengths = collective.counts, type = dtype) =>
    cut(type, array, lengths ?? inputs.map(() => lengthOf(type, array) / size));
  const everyRank = (arriving: (to: number) => TypedArray[] | undefined) =>
    inputs.map((_, to) => {
      const pieces = arriving(to);
      return {
        output: pieces && join(dtype, pieces),
        counts: inputs.map((_, from) => (pieces ? lengthOf(dtype, pieces[from]) : 0)),
      };
    });
  const fromRoot = (piece: TypedArray) => inputs.map((_, from) => (from === root ? piece : nothing));

  switch (operation) {
    case 'broadcast':
      return everyRank(() => fromRoot(inputs[root]));
    case 'allGather':
    case 'allGatherV':
      return everyRank(() => [...inputs]);
    case 'gather':
    case 'gatherV':
      return everyRank((to) => (to === root ? [...inputs] : undefined));
    case 'scatter':
    case 'scatterV':
      return everyRank((to) => fromRoot(blocksOf(inputs[root])[to]));
    case 'allToAll':
    case 'allToAllV':
    case 'allToAllVC':
      return everyRank((to) => inputs.map((input, from) => blocksOf(input, collective.matrix?.[from])[to]));
    default: {
      const { outputDtype = dtype } = collective;
      const total = reduce(collective);
      const outputs = operation.startsWith('reduceScatter')
        ? blocksOf(total, collective.counts, outputDtype)
        : inputs.map((_, rank) => (operation === 'allReduce' || rank === root ? total : undefined));
      return outputs.map((output) => ({
        output,
        counts: inputs.map(() => (output ? lengthOf(outputDtype, output) : 0)),
      }));
    }
  }
}

function reduce({
  operation,
  dtype,
  inputs,
  op = 'sum',
  root = 0,
  algorithm,
  outputDtype = dtype,
}: Collective): TypedArray {
  const [size, length] = [inputs.length, lengthOf(dtype, inputs[0])];
  const readers = inputs.map((input) => readerOf(dtype, input));
  const reducer = reducerOf(dtype, op, algorithm === 'ring' ? 'chain' : 'pairwise');
  // Part p starts at element floor(p·length/size), and its chain runs round the ring to end at rank p.
  const lastOf = (index: number) => (operation === 'reduce' ? root : Math.ceil(((index + 1) * size) / length) - 1);
  const values: Value[] = [];
  return tabulate(outputDtype, length, (index) => {
    const first = algorithm === 'ring' ? lastOf(index) + 1 : 0;
    for (let place = 0; place < size; place++) values[place] = readers[(first + place) % size](index);
    return reducer(values);
  });
}
