import type { Algorithm } from '../algorithms/algorithm.js';
import type { CallName, Descriptor } from '../backend/descriptor.js';
import { Fingerprint } from '../backend/fingerprint.js';
import { checkList, MOST_ITEMS } from '../data/scalars.js';
import { invalid } from '../errors.js';
import { blockTable, packedParts } from '../plan/blocks.js';
import type { Pattern } from '../plan/pattern.js';
import type { Block } from '../plan/plan.js';
import { checkFixed } from './fixed.js';
import { type CommonOptions, checkLabel, checkLimits, checkNames, collectiveAnd, readCommon } from './options.js';
import { reducedViewOf, withCustomOp } from './reductions.js';
import {
  type Caller,
  checkAlgorithm,
  checkCapacity,
  checkLength,
  checkOp,
  checkRowLength,
  checkRows,
  customIn,
  type FixedRequest,
  sum,
} from './request.js';
import { checkOverlap, newViewLike, OUTPUT_IN_DATA, outputViewOf, type View, viewOf } from './view.js';

// Collectives with uneven blocks whose counts every rank passes, so that nothing has to be learned.

const MATRIX_OPTIONS = collectiveAnd('matrix', 'rowLength');
const COUNTS_OPTIONS = collectiveAnd('counts', 'rowLength');

const DIRECT_ONLY: readonly Algorithm[] = ['direct'];

/** The descriptor of a call with uneven blocks. */
export function unevenDescriptor(
  call: CallName,
  { dtype }: View,
  options: CommonOptions,
  rowLength: number,
  { op, digest, root }: Pick<Descriptor, 'op' | 'digest' | 'root'>,
): Descriptor {
  const algorithm = checkAlgorithm(options.algorithm, DIRECT_ONLY);
  const label = checkLabel(options.label);
  return { call, op, digest, root, dtype, rowLength: rowLength === 1 ? undefined : rowLength, algorithm, label };
}

/** Stands for lists of counts that all ranks pass. */
export const digestOf = (lists: readonly (readonly number[])[]): bigint =>
  lists.reduce((hash, counts) => hash.addCounts(counts), new Fingerprint()).toBigInt();

/** N rows of N counts, or the same as one flat list. */
export function checkMatrix(name: string, value: unknown, size: number, rowLength: number): number[][] {
  const list = checkList(name, value, undefined, Math.max(MOST_ITEMS, size * size));
  const flat = typeof list[0] === 'number';
  if (list.length !== (flat ? size * size : size)) throw invalid(name, `${size} rows of ${size} counts`, list);
  return Array.from({ length: size }, (_, row) =>
    checkRows(`${name}[${row}]`, flat ? list.slice(row * size, (row + 1) * size) : list[row], size, rowLength),
  );
}

function outputFor(input: View, options: CommonOptions, length: number, reduces: boolean, { device }: Caller): View {
  if (options.output === undefined) return newViewLike(input, length, device);
  const output = outputViewOf(options.output, input, reduces);
  checkCapacity('output', output, length, 'what this rank receives');
  return output;
}

function requestOf(
  pattern: Pattern,
  descriptor: Descriptor,
  options: CommonOptions,
  [input, output]: readonly [View, View],
  blocks: readonly Block[],
  counts: readonly number[],
): FixedRequest {
  const [limits, allocated] = [checkLimits(options), options.output === undefined];
  return {
    pattern,
    descriptor,
    limits,
    input,
    output,
    result: output.data,
    allocated,
    stride: 0,
    blocks,
    counts,
    variant: undefined,
    extension: undefined,
  };
}

function checkAllToAllVC(data: unknown, unchecked: unknown, caller: Caller): FixedRequest {
  const given = checkNames(unchecked, MATRIX_OPTIONS);
  const options = readCommon(given);
  const input = viewOf('data', data, options.dtype);
  const rowLength = checkRowLength(given.rowLength);
  const matrix = checkMatrix('matrix', given.matrix, caller.size, rowLength);
  const [sent, received] = [matrix[caller.rank], matrix.map((row) => row[caller.rank])];
  checkLength('data', input, sum(sent), `the sum of matrix[${caller.rank}]`);
  const output = outputFor(input, options, sum(received), false, caller);
  checkOverlap(input, output);
  const descriptor = unevenDescriptor('allToAllVC', input, options, rowLength, { digest: digestOf(matrix) });
  const blocks = blockTable(0, packedParts(sent), packedParts(received));
  const counts = received.map((count) => count / rowLength);
  return requestOf('allToAll', descriptor, options, [input, output], blocks, counts);
}

function checkReduceScatterV(data: unknown, unchecked: unknown, caller: Caller): FixedRequest {
  const given = checkNames(unchecked, COUNTS_OPTIONS);
  const options = readCommon(given);
  const custom = customIn(options.op);
  const input = reducedViewOf(data, options.dtype, custom);
  const rowLength = checkRowLength(given.rowLength);
  const lengths = checkRows('counts', given.counts, caller.size, rowLength);
  checkLength('data', input, sum(lengths), 'the sum of counts');
  const parts = packedParts(lengths);
  const own = parts[caller.rank];
  const output = outputFor(input, options, own.length, true, caller);
  checkOverlap(input, output, OUTPUT_IN_DATA, own.offset);
  const [op, digest] = [custom ? undefined : checkOp(options.op, input.dtype), digestOf([lengths])];
  const descriptor = unevenDescriptor('reduceScatterV', input, options, rowLength, { op, digest });
  const counts = lengths.map(() => own.length / rowLength);
  const request = requestOf(
    'reduceScatter',
    descriptor,
    options,
    [input, output],
    blockTable(own.length, parts),
    counts,
  );
  return custom ? withCustomOp(request, custom) : request;
}

/** The collectives whose sizes every rank knows. */
export type FixedName = Pattern | 'allToAllVC' | 'reduceScatterV';

export function checkRequest(name: FixedName, data: unknown, options: unknown, caller: Caller): FixedRequest {
  if (name === 'allToAllVC') return checkAllToAllVC(data, options, caller);
  if (name === 'reduceScatterV') return checkReduceScatterV(data, options, caller);
  return checkFixed(name, data, options, caller);
}
