import { groupBy, printable, ranksText } from '../errors.js';
import type { RankState, Sighting, Stay } from './sighting.js';

/** For each state, what is said of one rank and of several. */
const VERBS: Record<RankState, readonly [string, string]> = {
  starting: ['has not opened a communicator yet', 'have not opened a communicator yet'],
  waiting: ['waits', 'wait'],
  calling: ['is making calls that end', 'are making calls that end'],
  idle: ['is in no call, and its event loop turns', 'are in no call, and their event loops turn'],
  computing: ['is computing without yielding', 'are computing without yielding'],
  stopped: ['is stopped', 'are stopped'],
  silent: ['does not answer, being busy, stopped or cut off', 'do not answer, being busy, stopped or cut off'],
  closed: ['has closed', 'have closed'],
  ended: ['has ended', 'have ended'],
};

const CYCLE_SHOWN = 16;

/** Ranks that are doing the same. The times are those of the rank that has been at it longest. */
export interface RankGroup extends Omit<Sighting, 'rank'> {
  readonly ranks: readonly number[];
}

/** What a job is doing. */
export interface JobReport {
  readonly groups: readonly RankGroup[];
  /** The ranks that others wait for, and that are not waiting themselves. */
  readonly awaited: readonly number[];
  /** Failing any such, ranks that wait for each other. The first is repeated at the end. */
  readonly cycle?: readonly number[] | undefined;
}

/** Follows each rank to the first of its peers that waits too, until a rank comes up again. */
export function cycleIn(peersOf: ReadonlyMap<number, readonly number[]>): number[] | undefined {
  const path = new Set<number>();
  let [rank]: Iterable<number | undefined> = peersOf.keys();
  while (rank !== undefined && !path.has(rank)) {
    path.add(rank);
    rank = peersOf.get(rank)?.find((peer) => peersOf.has(peer));
  }
  return rank === undefined ? undefined : [...[...path].slice([...path].indexOf(rank)), rank];
}

export const cycleText = (cycle: readonly number[]): string =>
  (cycle.length > CYCLE_SHOWN ? [...cycle.slice(0, CYCLE_SHOWN - 1), '…', cycle[0]] : cycle).join(' → ');

/** A collective counts a rank as missing until it has asked it, which it does only after a while. */
function withoutFellows(sightings: readonly Sighting[]): Sighting[] {
  const callsOf = new Map(sightings.map(({ rank, waits = [] }) => [rank, waits.map(({ call }) => call)]));
  const narrowed = ({ call, peers, ...rest }: Stay): Stay => ({
    call,
    peers: peers.filter((peer) => !/^call \d/.test(call) || !callsOf.get(peer)?.includes(call)),
    ...rest,
  });
  return sightings.map((sighting) => ({ ...sighting, waits: sighting.waits?.map(narrowed) }));
}

function keyOf({ state, lastCall, waits, pending, cause }: Sighting): string {
  if (state === 'calling') return state;
  return JSON.stringify([
    state,
    cause,
    waits?.map(({ call, peers, site }) => [call, peers, site]) ?? lastCall,
    pending,
  ]);
}

/** `sightings` are in rank order. */
export function reportOn(given: readonly Sighting[]): JobReport {
  const sightings = withoutFellows(given);
  const groups = [...groupBy([...sightings.keys()], (index) => keyOf(sightings[index])).values()].map((indexes) => {
    const alike = indexes.map((index) => sightings[index]);
    const { rank: _, ...longest } = alike.reduce((a, b) => ((b.forMs ?? 0) > (a.forMs ?? 0) ? b : a));
    return { ranks: alike.map(({ rank }) => rank), ...longest };
  });
  const waiters = sightings.filter(({ state }) => state === 'waiting');
  const peersOf = new Map(waiters.map(({ rank, waits = [] }) => [rank, waits.flatMap(({ peers }) => peers)]));
  const awaited = [...new Set([...peersOf.values()].flat())].filter((rank) => !peersOf.has(rank)).sort((a, b) => a - b);
  return { groups, awaited, cycle: awaited.length === 0 ? cycleIn(peersOf) : undefined };
}

export function durationText(ms: number): string {
  if (ms < 1000) return `${ms < 10 ? ms.toFixed(2) : Math.round(ms)} ms`;
  return ms < 600_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60_000)} min`;
}

function linesOf({ ranks, state, forMs, lastCall, waits = [], pending = 0, cause }: RankGroup): string[] {
  const subject = `${ranksText(ranks)} ${VERBS[state]?.[Number(ranks.length > 1)]}`;
  if (state !== 'waiting') {
    const time = forMs === undefined ? '' : `, for ${durationText(forMs)}`;
    return [`${subject}${time}${cause ? `: ${cause}` : ''}`, ...(lastCall ? [`  last call: ${lastCall}`] : [])];
  }
  const stays = waits.flatMap(({ call, peers, forMs, site }, index) => [
    `${index === 0 ? subject : '  and'}${peers.length > 0 ? ` for ${ranksText(peers)}` : ''} in ${call}, for ${durationText(forMs)}`,
    ...(site ? [`  at ${site}`] : []),
  ]);
  return pending > waits.length ? [...stays, `  and in ${pending - waits.length} more`] : stays;
}

/** The report in words, under a heading. It shows at most `mostGroups`, and those that are not waiting before others. */
export function reportText(heading: string, { groups, awaited, cycle }: JobReport, mostGroups = Infinity): string {
  const ordered = groups.toSorted((a, b) => Number(a.state === 'waiting') - Number(b.state === 'waiting'));
  const lines = ordered.slice(0, mostGroups).flatMap(linesOf);
  const rest = ordered.slice(mostGroups).flatMap(({ ranks }) => ranks);
  if (rest.length > 0) lines.push(`and ${rest.length} more ranks`);
  if (awaited.length > 0) lines.push(`The waiting ends at ${ranksText(awaited)}.`);
  if (cycle) lines.push(`Ranks wait for each other, in the cycle ${cycleText(cycle)}.`);
  return printable([heading, ...lines.map((line) => `  ${line.replaceAll('\n', '\\n')}`)].join('\n'));
}
