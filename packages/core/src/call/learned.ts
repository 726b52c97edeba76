import { checkDType, checkRank } from '../data/scalars.js';
import { CclError } from '../errors.js';
import { extentOf, NO_BLOCK, packedParts } from '../plan/blocks.js';
import { range } from '../plan/build.js';
import type { Block } from '../plan/plan.js';
import { type CommonOptions, checkLimits, checkNames, collectiveAnd, readCommon, type Unchecked } from './options.js';
import {
  type Caller,
  checkCapacity,
  checkLength,
  checkRowLength,
  checkRows,
  type LearnedRequest,
  sum,
} from './request.js';
import { unevenDescriptor } from './shared-counts.js';
import {
  checkOverlap,
  DATA_IN_OUTPUT,
  newView,
  OUTPUT_IN_DATA,
  outputViewOf,
  overlaps,
  startsAt,
  type View,
  viewOf,
} from './view.js';

// Collectives in which each rank says how much it sends, and the receivers learn it.

const LEARNED_NAMES = ['allToAllV', 'allGatherV', 'gatherV', 'scatterV'] as const;

export type LearnedName = (typeof LEARNED_NAMES)[number];

export const isLearned = (name: string): name is LearnedName => LEARNED_NAMES.includes(name as LearnedName);

const ALL_TO_ALL_OPTIONS = collectiveAnd('sendCounts', 'recvCounts', 'sendOffsets', 'recvOffsets', 'rowLength');
const COUNTS_OPTIONS = collectiveAnd('counts', 'offsets', 'rowLength');

/** What a call's option for the places of its arrivals is named. */
export const offsetsNameOf = (call: string): string => (call === 'allToAllV' ? 'recvOffsets' : 'offsets');

type Layout = Pick<LearnedRequest, 'input' | 'sends'> &
  Partial<Pick<LearnedRequest, 'output' | 'expected' | 'offsets'>>;

/** What every layout starts from. `lists` has the options that are lists of counts or offsets, which are yet to be read. */
interface Given extends Pick<Caller, 'rank' | 'size'> {
  readonly data: unknown;
  readonly options: CommonOptions;
  readonly lists: Unchecked;
  readonly root: number | undefined;
  readonly rowLength: number;
}

export function checkLearned(name: LearnedName, data: unknown, unchecked: unknown, caller: Caller): LearnedRequest {
  const { rank, size } = caller;
  const lists = checkNames(unchecked, name === 'allToAllV' ? ALL_TO_ALL_OPTIONS : COUNTS_OPTIONS);
  const options = readCommon(lists);
  const rowLength = checkRowLength(lists.rowLength);
  const root = name === 'gatherV' || name === 'scatterV' ? checkRank('root', options.root ?? 0, size) : undefined;
  const given = { rank, size, data, options, lists, root, rowLength };
  const layout = name === 'allToAllV' ? allToAll(given) : name === 'scatterV' ? scatter(given) : gather(given);
  const { input, output, sends, expected, offsets } = layout;
  if (expected) {
    const blocks = placeBlocks(expected, offsets);
    if (output) checkCapacity('output', output, extentOf(blocks), 'what this rank receives');
    if (offsets && collide(blocks))
      throw new CclError('INVALID_ARGUMENT', `${offsetsNameOf(name)} must keep the blocks apart`);
  }
  const descriptor = unevenDescriptor(name, input, options, rowLength, { root });
  return { descriptor, limits: checkLimits(options), rowLength, input, output, sends, expected, offsets };
}

/** Checks a list that may be left out, and returns it in elements. */
function rowsOf(name: string, list: unknown, { size, rowLength }: Given): number[] | undefined {
  return list === undefined ? undefined : checkRows(name, list, size, rowLength);
}

/** Blocks at the given offsets, or packed in rank order. */
export function placeBlocks(lengths: readonly number[], offsets: readonly number[] | undefined): Block[] {
  return offsets
    ? lengths.map((length, rank) => (length > 0 ? { offset: offsets[rank], length } : NO_BLOCK))
    : packedParts(lengths);
}

export function collide(blocks: readonly Block[]): boolean {
  const sorted = blocks.filter(({ length }) => length > 0).sort((a, b) => a.offset - b.offset);
  return sorted.some((block, i) => i > 0 && sorted[i - 1].offset + sorted[i - 1].length > block.offset);
}

/** Holds the places of what a rank is sent against what its caller said, before anything is allocated or written. */
export function misfitOf(
  { descriptor, input, output, expected, offsets, rowLength, sends }: LearnedRequest,
  places: readonly Block[],
  rank: number,
): { text: string; ranks: number[] } | undefined {
  for (let from = 0; expected && from < places.length; from++) {
    if (places[from].length === expected[from]) continue;
    const [sent, due] = [places[from].length / rowLength, expected[from] / rowLength];
    return {
      text: `rank ${from} sends ${sent} to rank ${rank}, which expects ${due}`,
      ranks: [...new Set([from, rank])],
    };
  }
  if (offsets && collide(places))
    return { text: `the blocks sent to rank ${rank} overlap at its ${offsetsNameOf(descriptor.call)}`, ranks: [rank] };
  if (!output) return undefined;
  const length = extentOf(places);
  if (length > output.length)
    return { text: `rank ${rank} is sent ${length} elements, and its output holds ${output.length}`, ranks: [rank] };
  const own = sends[rank];
  if (own.length > 0 && overlaps(input, output) && !startsAt(input, output, places[rank].offset - own.offset))
    return { text: `rank ${rank}'s data overlaps its output, but not at its own block`, ranks: [rank] };
  return undefined;
}

function outputOf({ options }: Given, input: View): View | undefined {
  return options.output === undefined ? undefined : outputViewOf(options.output, input, false);
}

function allToAll(given: Given): Layout {
  const { data, options, lists, size, rowLength } = given;
  const input = viewOf('data', data, options.dtype);
  const counts = checkRows('sendCounts', lists.sendCounts, size, rowLength);
  const sendOffsets = rowsOf('sendOffsets', lists.sendOffsets, given);
  const sends = placeBlocks(counts, sendOffsets);
  if (sendOffsets) checkCapacity('data', input, extentOf(sends), 'the end of the last block sent');
  else checkLength('data', input, sum(counts), 'the sum of sendCounts');
  const output = outputOf(given, input);
  if (output) checkOverlap(input, output);
  const expected = rowsOf('recvCounts', lists.recvCounts, given);
  return { input, output, sends, expected, offsets: rowsOf('recvOffsets', lists.recvOffsets, given) };
}

function gather(given: Given): Layout {
  const { data, options, lists, rank, size, root, rowLength } = given;
  const input = viewOf('data', data, options.dtype);
  const counts = rowsOf('counts', lists.counts, given);
  const length = counts ? counts[rank] : input.length - (input.length % rowLength);
  if (input.length !== length)
    checkLength('data', input, length, counts ? `counts[${rank}]` : `whole rows of ${rowLength}`);
  const whole = { offset: 0, length };
  const sends = range(0, size).map((to) => ((root ?? to) === to ? whole : NO_BLOCK));
  const offsets = rowsOf('offsets', lists.offsets, given);
  if ((root ?? rank) !== rank) return { input, sends };
  const output = outputOf(given, input);
  // Without counts or offsets, whether the call is in place shows only once they are learned.
  const ownOffset = offsets?.[rank] ?? (counts && sum(counts.slice(0, rank)));
  if (output && ownOffset !== undefined) checkOverlap(input, output, DATA_IN_OUTPUT, ownOffset);
  return { input, output, sends, expected: counts, offsets };
}

function scatter(given: Given): Layout {
  const { data, options, lists, rank, size, root, rowLength } = given;
  const counts =
    rank === root ? checkRows('counts', lists.counts, size, rowLength) : rowsOf('counts', lists.counts, given);
  const expected = counts?.map((_, from) => (from === root ? counts[rank] : 0));
  const offsets = rowsOf('offsets', lists.offsets, given);
  if (counts && rank === root) {
    const input = viewOf('data', data, options.dtype);
    const [output, sends] = [outputOf(given, input), placeBlocks(counts, offsets)];
    if (offsets) checkCapacity('data', input, extentOf(sends), 'the end of the last block sent');
    else checkLength('data', input, sum(counts), 'the sum of counts');
    if (output) checkOverlap(input, output, OUTPUT_IN_DATA, offsets?.[rank] ?? sends[rank].offset);
    return { input, output, sends, expected };
  }
  const sends = range(0, size).map(() => NO_BLOCK);
  if (options.output === undefined && (data ?? options.dtype) !== undefined) {
    const input = data === undefined ? newView(checkDType(options.dtype), 0) : viewOf('data', data, options.dtype);
    return { input, output: undefined, sends, expected };
  }
  const output = viewOf('output', options.output, options.dtype);
  return { input: output, output, sends, expected };
}
