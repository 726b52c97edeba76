import type { Algorithm, DType, Op, ReduceOp, TypedArray } from '@ccl/core';
import type { CustomOp } from '@ccl/core/internal';
import { cut, indexTypeOf, join, lengthOf, readerOf, slice, tabulate } from './arrays.js';
import type { Value } from './elements.js';
import { beats, identityOf, reducerOf } from './reduction.js';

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
  'scan',
] as const;

/** The name of a collective that has data. */
export type Operation = (typeof OPERATIONS)[number];

/** A collective with every rank's input. Blocks are packed, and counts are in elements. */
export interface Collective {
  readonly operation: Operation;
  readonly dtype: DType;
  readonly inputs: readonly TypedArray[];
  readonly op?: ReduceOp | undefined;
  /** In place of `op`. */
  readonly customOp?: Op | undefined;
  /** For `scan`. */
  readonly exclusive?: boolean | undefined;
  /** For `allReduce` and `reduce` with `min` or `max`, each rank's indices. */
  readonly indices?: readonly TypedArray[] | undefined;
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
  /** Set if the collective has indices and the rank has an output. */
  readonly indices?: TypedArray | undefined;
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
  const { operation, dtype, inputs, root = 0, outputDtype = dtype } = collective;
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
  const reduced = (output: TypedArray | undefined) => ({
    output,
    counts: inputs.map(() => (output ? lengthOf(outputDtype, output) : 0)),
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
    case 'scan':
      return inputs.map((_, rank) => {
        const earlier = inputs.slice(0, collective.exclusive ? rank : rank + 1);
        return reduced(earlier.length > 0 ? reduce({ ...collective, inputs: earlier }) : identities(collective));
      });
    default: {
      const total = reduce(collective);
      if (operation.startsWith('reduceScatter')) return blocksOf(total, collective.counts, outputDtype).map(reduced);
      const indices = collective.indices && { indices: winningIndices(collective, collective.indices) };
      return inputs.map((_, rank) =>
        operation === 'allReduce' || rank === root ? { ...reduced(total), ...indices } : reduced(undefined),
      );
    }
  }
}

function identities({ dtype, outputDtype = dtype, inputs, op = 'sum', customOp }: Collective): TypedArray {
  const length = lengthOf(dtype, inputs[0]);
  if (!customOp) return tabulate(outputDtype, length, () => identityOf(outputDtype, op));
  const record = readerOf(dtype, (customOp as CustomOp).identity as TypedArray);
  return tabulate(dtype, length, (index) => record(index % customOp.width));
}

function winningIndices({ dtype, inputs, op }: Collective, indices: readonly TypedArray[]): TypedArray {
  const type = indexTypeOf(indices[0]);
  const readers = inputs.map((input, rank) => ({
    value: readerOf(dtype, input),
    index: readerOf(type, indices[rank]),
  }));
  return tabulate(type, indices[0].length, (at) => {
    const entries = readers.map(({ value, index }) => ({
      value: value(at) as number | bigint,
      index: index(at) as bigint,
    }));
    const isBetter = (a: (typeof entries)[0], b: (typeof entries)[0]) =>
      Object.is(a.value, b.value) ? a.index < b.index : beats(op === 'min' ? 'min' : 'max', a.value, b.value);
    return entries.reduce((best, entry) => (isBetter(entry, best) ? entry : best)).index;
  });
}

/** Whole buffers pair up as single values do. */
function reduceByCustomOp(op: CustomOp, inputs: readonly TypedArray[]): TypedArray {
  const totals = inputs.map((input) => join(op.dtype, [input]));
  for (let width = 1; width < totals.length; width *= 2) {
    for (let i = 0; i + width < totals.length; i += 2 * width) op.combine(totals[i], totals[i + width]);
  }
  return totals[0];
}

function reduce({
  operation,
  dtype,
  inputs,
  op = 'sum',
  customOp,
  root = 0,
  algorithm,
  outputDtype = dtype,
}: Collective): TypedArray {
  if (customOp) return reduceByCustomOp(customOp as CustomOp, inputs);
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
