import type { TypedArray } from '@ccl/core';
import { newArray } from '@ccl/core/internal';
import type { Call } from './call.js';
import { isUneven } from './operations.js';
import { bytesOf, cut, lengthOf, slice, sum } from './oracle/arrays.js';
import { type Expectation, oracle } from './oracle/oracle.js';

// Where a call's style puts each rank's input, and the output that the oracle expects.

/** Pieces of a buffer, with where each starts. */
interface Placed {
  readonly pieces: readonly TypedArray[];
  readonly offsets: readonly number[];
  readonly length: number;
}

const expectations = new WeakMap<Call['inputs'], Map<string, Expectation[]>>();

/** The oracle is slow, so calls on the same inputs that must give the same result share its answer. */
export function expectationsOf(call: Call): Expectation[] {
  const { inputs, indices, style: _, algorithm, customOp, ...rest } = call;
  const [known, key] = [
    expectations.get(indices ?? inputs) ?? new Map<string, Expectation[]>(),
    JSON.stringify([rest, algorithm === 'ring', customOp?.name, customOp?.width]),
  ];
  const all = known.get(key) ?? oracle(call);
  expectations.set(indices ?? inputs, known.set(key, all));
  return all;
}

/** Where one rank's data lies, and the options that say so. */
export function layOut(call: Call, rank: number) {
  const { operation, dtype, inputs, outputDtype = dtype, style = {} } = call;
  const { gap = 0, rowLength = 1, countsGiven } = style;
  const { output = newArray(outputDtype, 0), counts } = expectationsOf(call)[rank];
  const rows = (elements: readonly number[] | undefined) => elements?.map((count) => count / rowLength);
  const whole = (type: typeof dtype, array: TypedArray): Placed => ({
    pieces: [array],
    offsets: [0],
    length: lengthOf(type, array),
  });
  const spaced = (array: TypedArray, lengths: readonly number[]): Placed => {
    const offsets = lengths.map((_, i) => sum(lengths.slice(0, i)) + i * gap * rowLength);
    return {
      pieces: cut(dtype, array, lengths),
      offsets,
      length: lengthOf(dtype, array) + lengths.length * gap * rowLength,
    };
  };
  let [sent, received] = [whole(dtype, inputs[rank]), whole(outputDtype, output)];
  const options: Record<string, unknown> = {};

  if (gap > 0 && ['allGather', 'reduceScatter', 'allToAll'].includes(operation)) {
    Object.assign(options, { count: counts[0], stride: counts[0] + gap });
    if (operation !== 'allGather') sent = spaced(inputs[rank], counts);
    if (operation !== 'reduceScatter') received = spaced(output, counts);
  } else if (operation === 'allToAllV' && call.matrix) {
    Object.assign(options, { sendCounts: rows(call.matrix[rank]), recvCounts: countsGiven ? rows(counts) : undefined });
    if (gap > 0) {
      [sent, received] = [spaced(inputs[rank], call.matrix[rank]), spaced(output, counts)];
      Object.assign(options, { sendOffsets: rows(sent.offsets), recvOffsets: rows(received.offsets) });
    }
  } else if (operation === 'allToAllVC') options.matrix = call.matrix?.map(rows);
  else if (/^(allG|g)atherV/.test(operation) && countsGiven)
    options.counts = rows(inputs.map((input) => lengthOf(dtype, input)));
  else if (operation === 'reduceScatterV' || countsGiven || rank === (call.root ?? 0))
    options.counts = rows(call.counts);
  if (gap > 0 && operation === 'scatterV' && rank === (call.root ?? 0)) {
    sent = spaced(inputs[rank], call.counts ?? []);
    options.offsets = rows(sent.offsets);
  } else if (gap > 0 && /^(allG|g)atherV/.test(operation) && expectationsOf(call)[rank].output) {
    received = spaced(output, counts);
    options.offsets = rows(received.offsets);
  }
  if (isUneven(operation)) options.rowLength = rowLength;
  return { sent, received, options, counts: rows(counts) };
}

/** In place, the offsets of input and output in the one buffer that holds both. */
export function inPlaceOffsets(call: Call, rank: number, sent: Placed, received: Placed): [number, number] | undefined {
  const { operation, dtype, inputs } = call;
  const before = (lengths: readonly number[]) => sum(lengths.slice(0, rank));
  const all = expectationsOf(call);
  if (/ToAllV/.test(operation) || !all[rank].output) return undefined;
  if (/gather/i.test(operation))
    return [received.offsets[rank] ?? before(inputs.map((input) => lengthOf(dtype, input))), 0];
  if (!/scatter/i.test(operation)) return [0, 0];
  return [0, sent.offsets[rank] ?? before(all.map(({ output }) => lengthOf(dtype, output as TypedArray)))];
}

/** An allocated output: zeros with the pieces in place. It may end anywhere from the last piece to the last gap. */
export function filled({ dtype }: Call, { pieces, offsets, length }: Placed, actualLength: number): TypedArray {
  const array = newArray(dtype, length);
  let end = 0;
  pieces.forEach((piece, i) => {
    bytesOf(slice(dtype, array, offsets[i], length)).set(bytesOf(piece));
    if (piece.length > 0) end = offsets[i] + lengthOf(dtype, piece);
  });
  return slice(dtype, array, 0, Math.max(end, actualLength));
}
