import { checkChoice, checkInteger, checkList, invalid, readOptions } from '@ccl/core/internal';

/**
 * When a fault strikes: as its rank issues its call number `call`, which counts calls of every kind from 0. With `step`
 * it strikes that many moves later, where a move is sending a message, or sending or taking a tile.
 */
interface Moment {
  readonly call?: number;
  readonly step?: number;
}

/** It lasts for this much virtual time, or else for as long as any other rank is running. */
interface Lasting {
  readonly ms?: number;
}

/** What takes `factor` times as long, and `delayMs` longer. */
interface Slowness {
  readonly factor?: number;
  readonly delayMs?: number;
}

/**
 * Something that goes wrong in a simulated job. A fault of a link takes its `call` and `step` from the first rank that it
 * lists.
 *
 * @example
 * ```ts
 * simulator({ ranks: 4, faults: [{ kind: 'crash', rank: 2, call: 5 }, { kind: 'partition', ranks: [3], call: 7 }] });
 * ```
 */
export type Fault =
  /** As by SIGKILL. With `returnsAfter`, it comes back as a newcomer once the job has issued that many more calls. */
  | ({ readonly kind: 'crash'; readonly rank: number; readonly returnsAfter?: number } & Moment)
  /** As by SIGSTOP. */
  | ({ readonly kind: 'stall'; readonly rank: number } & Moment & Lasting)
  /** `factor` is for its compute time, and `delayMs` comes before each of its calls. */
  | ({ readonly kind: 'slow'; readonly rank: number } & Moment & Slowness)
  /** Each transfer between two ranks is slow. */
  | ({ readonly kind: 'slowLink'; readonly ranks: readonly [number, number] } & Moment & Slowness)
  /** Nothing passes between two ranks. */
  | ({ readonly kind: 'cut'; readonly ranks: readonly [number, number] } & Moment & Lasting)
  /** Nothing passes between these ranks and the rest. */
  | ({ readonly kind: 'partition'; readonly ranks: readonly number[] } & Moment & Lasting);

const KEYS: Record<Fault['kind'], readonly string[]> = {
  crash: ['rank', 'returnsAfter'],
  stall: ['rank', 'ms'],
  slow: ['rank', 'factor', 'delayMs'],
  slowLink: ['ranks', 'factor', 'delayMs'],
  cut: ['ranks', 'ms'],
  partition: ['ranks', 'ms'],
};

/** How many of a list of faults, which is yet to be checked, bring a rank back. */
export const returnsIn = (faults: unknown): number =>
  Array.isArray(faults)
    ? checkList('faults', faults).filter((fault) => Object(fault).returnsAfter !== undefined).length
    : 0;

export function checkFaults(faults: unknown, size: number): Fault[] {
  if (!Array.isArray(faults)) throw invalid('faults', 'a list', faults);
  return checkList('faults', faults).map((fault, index) => checkFault(`faults[${index}]`, fault, size));
}

function checkFault(path: string, given: unknown, size: number): Fault {
  const kind = checkChoice(`${path}.kind`, (given as Fault | null)?.kind, Object.keys(KEYS) as Fault['kind'][]);
  const fault = readOptions(given, ['kind', 'call', 'step', ...KEYS[kind]]);
  for (const key of ['call', 'step', 'returnsAfter']) checkInteger(`${path}.${key}`, fault[key] ?? 0);
  for (const key of ['ms', 'factor', 'delayMs']) {
    const value = fault[key] ?? 1;
    if (typeof value !== 'number' || !(value >= 0 && value < Infinity))
      throw invalid(`${path}.${key}`, 'a number of 0 or more', value);
  }
  if (KEYS[kind].includes('factor') && fault.factor === undefined && fault.delayMs === undefined)
    throw invalid(`${path}.factor or ${path}.delayMs`, 'given', undefined);
  if (KEYS[kind].includes('rank')) {
    checkInteger(`${path}.rank`, fault.rank, 0, size - 1);
    return fault as unknown as Fault;
  }
  const { ranks } = fault;
  const isPair = kind !== 'partition';
  if (
    !Array.isArray(ranks) ||
    ranks.length > size ||
    new Set(ranks).size < ranks.length ||
    (isPair ? ranks.length !== 2 : ranks.length === 0)
  )
    throw invalid(`${path}.ranks`, isPair ? 'two different ranks' : 'a list of different ranks', ranks);
  return {
    ...fault,
    ranks: ranks.map((rank, i) => checkInteger(`${path}.ranks[${i}]`, rank, 0, size - 1)),
  } as unknown as Fault;
}
