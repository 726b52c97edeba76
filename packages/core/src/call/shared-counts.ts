import { invalid } from '../errors.js';
import { blockTable, packedParts } from '../plan/blocks.js';
import { digestOf } from './descriptor.js';
import { checkOp } from './fixed.js';
import { checkLabel, checkLimits, collectiveAnd, readOptions, type Unchecked } from './options.js';
import {
  type Caller,
  checkAlgorithm,
  checkCapacity,
  checkLength,
  checkRowLength,
  checkRows,
  type FixedRequest,
  sum,
} from './request.js';
import { checkList } from './scalars.js';
import { checkOverlap, newViewLike, outputInData, outputViewOf, reducedViewOf, type View, viewOf } from './view.js';

// Collectives with uneven blocks whose counts every rank passes, so that nothing has to be learned.

const MATRIX_OPTIONS = collectiveAnd('matrix', 'rowLength');
export const COUNTS_OPTIONS = collectiveAnd('counts', 'rowLength');

/** The fields that the descriptors of all calls with uneven blocks have. */
export function unevenFields(input: View, options: Unchecked, rowLength: number) {
  return {
    dtype: input.dtype,
    rowLength: rowLength === 1 ? undefined : rowLength,
    algorithm: checkAlgorithm(options, ['direct']),
    label: checkLabel(options.label),
  };
}

/** N rows of N counts, or the same as one flat list. */
export function checkMatrix(name: string, value: unknown, size: number, rowLength: number): number[][] {
  const list = checkList(name, value);
  const flat = typeof list[0] === 'number';
  if (list.length !== (flat ? size * size : size)) throw invalid(name, `${size} rows of ${size} counts`, list);
  return Array.from({ length: size }, (_, row) =>
    checkRows(`${name}[${row}]`, flat ? list.slice(row * size, (row + 1) * size) : list[row], size, rowLength),
  );
}

function outputFor(input: View, options: Unchecked, length: number, reduces: boolean, caller: Caller) {
  const allocated = options.output === undefined;
  const output = allocated ? newViewLike(input, length, caller.device) : outputViewOf(options.output, input, reduces);
  checkCapacity('output', output, length, 'what this rank receives');
  return { limits: checkLimits(options), input, output, result: output.data, allocated };
}

export function checkAllToAllVC(data: unknown, given: unknown, caller: Caller): FixedRequest {
  const options = readOptions(given, MATRIX_OPTIONS);
  const input = viewOf('data', data, options.dtype);
  const rowLength = checkRowLength(options);
  const matrix = checkMatrix('matrix', options.matrix, caller.size, rowLength);
  const [sent, received] = [matrix[caller.rank], matrix.map((row) => row[caller.rank])];
  checkLength('data', input, sum(sent), `the sum of matrix[${caller.rank}]`);
  const buffers = outputFor(input, options, sum(received), false, caller);
  checkOverlap(input, buffers.output);
  return {
    pattern: 'allToAll',
    descriptor: { call: 'allToAllVC', digest: digestOf(matrix.join()), ...unevenFields(input, options, rowLength) },
    ...buffers,
    blocks: () => blockTable(0, packedParts(sent), packedParts(received)),
    counts: received.map((count) => count / rowLength),
  };
}

export function checkReduceScatterV(data: unknown, given: unknown, caller: Caller): FixedRequest {
  const options = readOptions(given, COUNTS_OPTIONS);
  const input = reducedViewOf(data, options.dtype);
  const rowLength = checkRowLength(options);
  const counts = checkRows('counts', options.counts, caller.size, rowLength);
  checkLength('data', input, sum(counts), 'the sum of counts');
  const parts = packedParts(counts);
  const own = parts[caller.rank];
  const buffers = outputFor(input, options, own.length, true, caller);
  checkOverlap(input, buffers.output, outputInData(input, buffers.output, own.offset));
  const op = checkOp(options, input.dtype);
  return {
    pattern: 'reduceScatter',
    descriptor: {
      call: 'reduceScatterV',
      op,
      digest: digestOf(counts.join()),
      ...unevenFields(input, options, rowLength),
    },
    ...buffers,
    blocks: () => blockTable(own.length, parts),
    counts: counts.map(() => own.length / rowLength),
  };
}
