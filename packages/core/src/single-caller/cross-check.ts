import { type Descriptor, describe } from '../backend/descriptor.js';
import { checkLearned, collide, type LearnedName, offsetsNameOf, placeBlocks } from '../call/learned.js';
import { checkBufferList, type ListName } from '../call/list.js';
import type { Unchecked } from '../call/options.js';
import type { Caller } from '../call/request.js';
import { checkRequest, type FixedName } from '../call/shared-counts.js';
import { CclError, inCall } from '../errors.js';
import { extentOf } from '../plan/blocks.js';

// One caller has every rank's arguments, so it finds out whether they fit together before any rank starts.

export interface RankArguments {
  readonly caller: Caller;
  readonly data: unknown;
  readonly options: Unchecked;
}

const disagreement = (text: string) => new CclError('INVALID_ARGUMENT', text);

function onEachRank<T>(all: readonly RankArguments[], check: (own: RankArguments) => T): T[] {
  return all.map((own) => {
    try {
      return check(own);
    } catch (error) {
      throw inCall(`on rank ${own.caller.rank}`, error);
    }
  });
}

function checkAlike(requests: readonly { readonly descriptor: Descriptor }[]): void {
  const texts = requests.map(({ descriptor }) => describe(descriptor));
  const odd = texts.findIndex((text) => text !== texts[0]);
  if (odd >= 0)
    throw disagreement(`the ranks' lengths must agree, but rank 0 has ${texts[0]} and rank ${odd} has ${texts[odd]}`);
}

/** Returns the outputs that checking allocated, for the call to use. */
export function crossCheckFixed(name: FixedName, all: readonly RankArguments[]): unknown[] {
  const requests = onEachRank(all, ({ data, options, caller }) => checkRequest(name, data, options, caller));
  checkAlike(requests);
  return requests.map(({ allocated, result }) => (allocated ? result : undefined));
}

export function crossCheckList(name: ListName, all: readonly RankArguments[]): void {
  checkAlike(
    onEachRank(all, ({ data, options, caller }) => checkBufferList(name, data as unknown[], options, caller.size)),
  );
}

export function crossCheckLearned(name: LearnedName, all: readonly RankArguments[]): void {
  const requests = onEachRank(all, ({ data, options, caller }) => checkLearned(name, data, options, caller));
  requests.forEach(({ expected, offsets, output }, to) => {
    const lengths = requests.map(({ sends }) => sends[to].length);
    const from = lengths.findIndex((length, source) => length !== (expected?.[source] ?? length));
    if (from >= 0)
      throw disagreement(
        `rank ${from} sends ${lengths[from]} elements to rank ${to}, which expects ${expected?.[from]}`,
      );
    const blocks = placeBlocks(lengths, offsets);
    if (collide(blocks)) throw disagreement(`${offsetsNameOf(name)} must keep the blocks of rank ${to} apart`);
    if (output && output.length < extentOf(blocks)) {
      throw disagreement(`output must hold the ${extentOf(blocks)} elements sent to rank ${to}, not ${output.length}`);
    }
  });
}
