import { CclError } from '../errors.js';
import { extentOf, packedParts } from '../plan/blocks.js';
import { range } from '../plan/build.js';
import type { Block } from '../plan/plan.js';
import type { Descriptor } from './descriptor.js';
import { checkLimits, collectiveAnd, readOptions, type Unchecked } from './options.js';
import {
  type Caller,
  checkCapacity,
  checkLength,
  checkRowLength,
  checkRows,
  type LearnedRequest,
  sum,
} from './request.js';
import { checkDType, checkRank } from './scalars.js';
import { COUNTS_OPTIONS, unevenFields } from './shared-counts.js';
import {
  checkOverlap,
  dataInOutput,
  newView,
  outputInData,
  outputViewOf,
  startsAt,
  type View,
  viewOf,
} from './view.js';

// Collectives in which each rank says how much it sends, and the receivers learn it.

const LEARNED_NAMES = ['allToAllV', 'allGatherV', 'gatherV', 'scatterV'] as const;

export type LearnedName = (typeof LEARNED_NAMES)[number];

export const isLearned = (name: string): name is LearnedName => LEARNED_NAMES.includes(name as LearnedName);

const ALL_TO_ALL_OPTIONS = collectiveAnd('sendCounts', 'recvCounts', 'sendOffsets', 'recvOffsets', 'rowLength');
const NOTHING: Block = { offset: 0, length: 0 };

type Layout = Pick<LearnedRequest, 'input' | 'output' | 'sends' | 'expected' | 'offsets'>;

/** What every layout starts from. `rows` reads a list option, if it is given, and returns it in elements. */
interface Given extends Caller {
  readonly data: unknown;
  readonly options: Unchecked;
  readonly root: number | undefined;
  readonly rowLength: number;
  rows(name: string): number[] | undefined;
}

export function checkLearned(name: LearnedName, data: unknown, unchecked: unknown, caller: Caller): LearnedRequest {
  const { rank, size, device } = caller;
  const options = readOptions(unchecked, name === 'allToAllV' ? ALL_TO_ALL_OPTIONS : COUNTS_OPTIONS);
  const rowLength = checkRowLength(options);
  const root = name === 'gatherV' || name === 'scatterV' ? checkRank('root', options.root ?? 0, size) : undefined;
  const rows = (list: string) =>
    options[list] === undefined ? undefined : checkRows(list, options[list], size, rowLength);
  const given = { rank, size, device, data, options, root, rowLength, rows };
  const layout = name === 'allToAllV' ? allToAll(given) : name === 'scatterV' ? scatter(given) : gather(given);
  const { input, output, sends, expected, offsets } = layout;
  if (expected) {
    const blocks = placeBlocks(expected, offsets);
    if (output) checkCapacity('output', output, extentOf(blocks), 'what this rank receives');
    if (offsets && collide(blocks)) throw new CclError('INVALID_ARGUMENT', 'recvOffsets must keep the blocks apart');
  }
  const descriptor: Descriptor = { call: name, root, ...unevenFields(input, options, rowLength) };
  const rounds = name === 'allToAllV' ? size - 1 : Math.min(size - 1, 1);
  return { descriptor, limits: checkLimits(options), rowLength, rounds, input, output, sends, expected, offsets };
}

/** Blocks at the given offsets, or packed in rank order. */
export function placeBlocks(lengths: readonly number[], offsets: readonly number[] | undefined): Block[] {
  return offsets
    ? lengths.map((length, rank) => (length > 0 ? { offset: offsets[rank], length } : NOTHING))
    : packedParts(lengths);
}

export function collide(blocks: readonly Block[]): boolean {
  const sorted = blocks.filter(({ length }) => length > 0).sort((a, b) => a.offset - b.offset);
  return sorted.some((block, i) => i > 0 && sorted[i - 1].offset + sorted[i - 1].length > block.offset);
}

/** Whether the block that a rank keeps already lies where it belongs. */
export function isInPlace(input: View, output: View, kept: Block, place: Block): boolean {
  return startsAt(input, output, place.offset - kept.offset);
}

function outputOf({ options }: Given, input: View): View | undefined {
  return options.output === undefined ? undefined : outputViewOf(options.output, input, false);
}

function allToAll(given: Given): Layout {
  const { data, options, size, rowLength, rows } = given;
  const input = viewOf('data', data, options.dtype);
  const counts = checkRows('sendCounts', options.sendCounts, size, rowLength);
  const sends = placeBlocks(counts, rows('sendOffsets'));
  if (options.sendOffsets === undefined) checkLength('data', input, sum(counts), 'the sum of sendCounts');
  else checkCapacity('data', input, extentOf(sends), 'the end of the last block sent');
  const output = outputOf(given, input);
  if (output) checkOverlap(input, output);
  return { input, output, sends, expected: rows('recvCounts'), offsets: rows('recvOffsets') };
}

function gather(given: Given): Layout {
  const { data, options, rank, size, root, rowLength } = given;
  const input = viewOf('data', data, options.dtype);
  const counts = given.rows('counts');
  if (counts) checkLength('data', input, counts[rank], `counts[${rank}]`);
  else checkLength('data', input, input.length - (input.length % rowLength), `whole rows of ${rowLength}`);
  const sends = range(0, size).map((to) => ((root ?? to) === to ? { offset: 0, length: input.length } : NOTHING));
  if ((root ?? rank) !== rank) return { input, output: undefined, sends };
  const output = outputOf(given, input);
  // Without counts, whether the call is in place shows only once they are learned.
  if (output && counts) checkOverlap(input, output, dataInOutput(input, output, sum(counts.slice(0, rank))));
  return { input, output, sends, expected: counts };
}

function scatter(given: Given): Layout {
  const { data, options, rank, size, root, rowLength } = given;
  const counts = rank === root ? checkRows('counts', options.counts, size, rowLength) : given.rows('counts');
  const expected = counts?.map((_, from) => (from === root ? counts[rank] : 0));
  if (counts && rank === root) {
    const input = viewOf('data', data, options.dtype);
    checkLength('data', input, sum(counts), 'the sum of counts');
    const [output, sends] = [outputOf(given, input), packedParts(counts)];
    if (output) checkOverlap(input, output, outputInData(input, output, sends[rank].offset));
    return { input, output, sends, expected };
  }
  const sends = range(0, size).map(() => NOTHING);
  if (options.output === undefined && (data ?? options.dtype) !== undefined) {
    const input = data === undefined ? newView(checkDType(options.dtype), 0) : viewOf('data', data, options.dtype);
    return { input, output: undefined, sends, expected };
  }
  const output = viewOf('output', options.output, options.dtype);
  return { input: output, output, sends, expected };
}
