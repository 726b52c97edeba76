import { CclError } from '@ccl/core';
import {
  checkChoice,
  checkInteger,
  type Decision,
  type Decisions,
  ENTRY_BYTES,
  ERROR_CODES,
  invalid,
  type Noted,
  type Placing,
  RECORD_FORMAT,
  RECORDED_CALLS,
  type Reader,
  type RecordHead,
  read,
  readSlate,
  reasonText,
} from '@ccl/core/internal';

const MOST_RANKS = 4096;
const MOST_LINE_BYTES = 1 << 20;
const NEWLINE = 10;

/** What one rank's file holds. */
export interface RankRecord {
  /** What errors call the file. */
  readonly name: string;
  readonly head: RecordHead;
  readonly lastCalls: readonly Noted[];
  readonly decisions: readonly Decision[];
  /** Whether the file lacks some of what its rank wrote. */
  readonly isCut: boolean;
}

/** What all ranks that have a place in one communicator call it. */
export const castOf = ({ job, worldRanks = [] }: Placing): string => `${job} ${worldRanks}`;

export const worldRankIn = ({ rank, worldRanks }: Placing): number => worldRanks?.[rank] ?? rank;

type Checks<T> = { readonly [K in keyof T]-?: Reader<unknown> };

const whole: Reader<number> = (path, value) => checkInteger(path, value);
const signed: Reader<number> = (path, value) => checkInteger(path, value, Number.MIN_SAFE_INTEGER);
const optional =
  (check: Reader<unknown>): Reader<unknown> =>
  (path, value) =>
    value === undefined || check(path, value);

const fields =
  (checks: Readonly<Record<string, Reader<unknown>>>): Reader<void> =>
  (path, value) => {
    if (typeof value !== 'object' || value === null) throw invalid(path, 'an object', value);
    for (const key in checks) checks[key](`${path}.${key}`, Reflect.get(value, key));
  };

const PLACING: Checks<Placing> = {
  job: read.text,
  rank: whole,
  size: (path, value) => checkInteger(path, value, 1, MOST_RANKS),
  worldRanks: optional(read.list(whole)),
  localRank: whole,
  topology: fields({
    hosts: read.list(whole),
    sharedMemory: read.flag,
    tuned: optional(
      fields({
        size: whole,
        rules: (path, value) => read.list(read.list(fields({})))(path, Object.values(Object(value))),
      }),
    ),
  }),
  eagerBytes: whole,
  maxMessageBytes: whole,
};

function checkPlace(path: string, { rank, size, topology, worldRanks }: Placing): void {
  checkInteger(`${path}.rank`, rank, 0, size - 1);
  if (topology.hosts.length !== size) throw new Error(`it does not have a host for each of ${size} ranks`);
  if (worldRanks && (worldRanks.length !== size || new Set(worldRanks).size !== size))
    throw new Error(`it does not have a world rank for each of ${size} ranks`);
}

/** It must be given the decisions in order, since those of a grown job may name more ranks. */
function decisionChecker(head: Placing): Reader<void> {
  let [highest, highestOfWorld] = [0, 0];
  const growTo = ({ size, worldRanks = [] }: Placing) => {
    highest = Math.max(highest, size - 1);
    highestOfWorld = Math.max(highestOfWorld, highest, ...worldRanks);
  };
  growTo(head);
  const rank: Reader<number> = (path, value) => checkInteger(path, value, 0, highest);
  const worldRank: Reader<number> = (path, value) => checkInteger(path, value, 0, highestOfWorld);
  const failure = { code: read.word(ERROR_CODES), message: read.text, worldRanks: read.list(worldRank) };
  const taken = fields({ from: rank, tag: signed });
  const kinds: { readonly [K in keyof Decisions]: Checks<Decisions[K]> } = {
    tell: { call: whole },
    reject: { call: whole, error: optional(fields({ ...failure, ranks: read.list(rank) })) },
    failure,
    ruling: { call: whole, flag: read.flag, members: read.list(rank), contexts: read.list(whole) },
    growth: { ...PLACING, worldRanks: read.list(whole), call: whole },
    choice: { call: whole, index: whole, took: (path, value) => value === 'none' || taken(path, value) },
    access: { window: whole, origin: rank, access: whole, after: read.list(fields({ 0: rank, 1: whole })) },
    served: { accesses: whole },
    end: { status: optional(signed) },
  };
  const names = Object.keys(kinds) as (keyof Decisions)[];
  const standing = fields({
    issued: whole,
    told: whole,
    hash: signed,
    kind: (path, value) => checkChoice(path, value, names),
  });
  return (path, value) => {
    standing(path, value);
    const decision = value as Decision;
    fields(kinds[decision.kind])(path, decision);
    if (decision.kind !== 'growth') return;
    checkPlace(path, decision);
    growTo(decision);
  };
}

/** The JSON of the line at `start`, and where the next begins. It gives undefined if the line has no end. */
function lineAt(bytes: Uint8Array, start: number, what: string): { value: unknown; next: number } | undefined {
  const rest = bytes.subarray(start, start + MOST_LINE_BYTES);
  const length = rest.indexOf(NEWLINE);
  if (length < 0 && rest.length < MOST_LINE_BYTES) return undefined;
  try {
    return {
      value: JSON.parse(new TextDecoder().decode(rest.subarray(0, Math.max(length, 0)))),
      next: start + length + 1,
    };
  } catch {
    throw new Error(`${what} is not JSON`);
  }
}

function headOf(bytes: Uint8Array): { head: RecordHead; next: number } {
  const start = `{"format":"${RECORD_FORMAT}"`;
  if (!start.startsWith(new TextDecoder().decode(bytes.subarray(0, start.length))))
    throw new Error('it does not begin as one');
  const line = lineAt(bytes, 0, 'its first line');
  if (!line) throw new Error('it is cut short before it says whose it is');
  const head = line.value as RecordHead;
  read.version('its version', head.version);
  fields({ ...PLACING, opening: read.count(2 ** 31) })('head', head);
  checkPlace('head', head);
  if (line.next % 8 !== 0) throw new Error('its first line has changed, as by a change of line ends');
  return { head, next: line.next };
}

function parse(name: string, bytes: Uint8Array): RankRecord {
  const { head, next } = headOf(bytes);
  let at = next + RECORDED_CALLS * ENTRY_BYTES;
  const lastCalls = readSlate(bytes.subarray(next, at));
  for (const call of lastCalls)
    fields({ issued: whole, told: whole, decisions: whole, hash: signed })('a recent call', call);
  const [decisions, check] = [[] as Decision[], decisionChecker(head)];
  for (let line = lineAt(bytes, at, 'decision 1'); line; line = lineAt(bytes, at, `decision ${decisions.length + 1}`)) {
    const [path, decision, before] = [`decision ${decisions.length + 1}`, line.value as Decision, decisions.at(-1)];
    check(path, decision);
    if (before && (decision.issued < before.issued || decision.told < before.told || before.kind === 'end'))
      throw new Error(`${path} is out of order`);
    decisions.push(decision);
    at = line.next;
  }
  const isCut = at !== bytes.length || decisions.length < (lastCalls.at(-1)?.decisions ?? 0);
  return { name, head, lastCalls, decisions, isCut };
}

/** It throws `INVALID_ARGUMENT`, with the name, for what is no record. */
export function parseRankRecord(name: string, bytes: Uint8Array): RankRecord {
  try {
    return parse(name, bytes);
  } catch (cause) {
    throw new CclError('INVALID_ARGUMENT', `${name} cannot be read as a record: ${reasonText(cause)}`, { cause });
  }
}
