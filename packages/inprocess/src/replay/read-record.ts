import { CclError } from '@ccl/core';
import { checkList, files, groupBy, invalid, isRecordName, ranksText, reasonText } from '@ccl/core/internal';
import { castOf, parseRankRecord, type RankRecord, worldRankIn } from './rank-record.js';

const MOST_FILE_BYTES = 2 ** 30;

/** What timing decided in a real job, as {@link readRecord} gives it. */
export interface JobRecord {
  /** How many ranks the job started with. */
  readonly ranks: number;
  /** How many times the job's script opened a backend. A replay takes them in turn. */
  readonly openings: number;
}

/** For each opening, the records of its first ranks and then of its newcomers, in the order of their world ranks. */
const contents = new WeakMap<JobRecord, readonly (readonly RankRecord[])[]>();

export function openingsOf(record: unknown): readonly (readonly RankRecord[])[] {
  const openings = contents.get(record as JobRecord);
  if (!openings) throw invalid('replay', 'what readRecord() returns', record);
  return openings;
}

const refusal = (text: string) => new CclError('INVALID_ARGUMENT', text);

function readPath(path: string, isListed = false): RankRecord[] {
  try {
    const stat = files().statSync(path);
    if (stat.isDirectory() && !isListed) {
      const names = files().readdirSync(path).filter(isRecordName).sort();
      if (names.length === 0) throw refusal(`${path} has no records, which have names such as rank-0.record`);
      return names.flatMap((name) => readPath(`${path.replace(/\/$/, '')}/${name}`, true));
    }
    if (!stat.isFile()) throw refusal(`${path} cannot be read as a record: it is not a file`);
    if (stat.size > MOST_FILE_BYTES)
      throw new CclError('LIMIT', `${path} has more than the 1 GiB that a record may have`);
    return [parseRankRecord(path, files().readFileSync(path))];
  } catch (cause) {
    throw cause instanceof CclError ? cause : refusal(`cannot read ${path}: ${reasonText(cause)}`);
  }
}

/** Those of one job, in rank order. Where they are of several, the one with most is taken to be meant. */
function ofOneJob(records: readonly RankRecord[]): RankRecord[] {
  const jobs = groupBy([...records.keys()], (index) => `${records[index].head.job} ${records[index].head.size}`);
  const [own, ...others] = [...jobs.values()]
    .sort((a, b) => b.length - a.length)
    .map((all) => all.map((at) => records[at]));
  if (others.length > 0) throw refusal(`${others[0][0].name} is of another job than ${own[0].name}`);
  const byRank: (RankRecord | undefined)[] = new Array(own[0].head.size).fill(undefined);
  for (const record of own) {
    const twin = byRank[record.head.rank];
    if (twin) throw refusal(`${twin.name} and ${record.name} are both of rank ${record.head.rank}`);
    byRank[record.head.rank] = record;
  }
  const missing = [...byRank.keys()].filter((rank) => !byRank[rank]);
  if (missing.length > 0)
    throw refusal(
      `the job of ${own[0].name} has no record of ${ranksText(missing)}. Gather the files of all its hosts.`,
    );
  return byRank as RankRecord[];
}

/** Adds to each opening the newcomers that its ranks have admitted, and those that these have. */
function withNewcomers(openings: readonly RankRecord[][], newcomers: readonly RankRecord[]): RankRecord[][] {
  const unclaimed = groupBy([...newcomers.keys()], (index) => castOf(newcomers[index].head));
  for (const records of openings) {
    const byRank = new Map(records.entries());
    for (const { decisions } of byRank.values())
      for (const cast of decisions.filter((decision) => decision.kind === 'growth').map(castOf)) {
        for (const newcomer of (unclaimed.get(cast) ?? []).map((index) => newcomers[index])) {
          const rank = worldRankIn(newcomer.head);
          const twin = byRank.get(rank);
          if (twin) throw refusal(`${twin.name} and ${newcomer.name} are both of rank ${rank}`);
          byRank.set(rank, newcomer);
        }
        unclaimed.delete(cast);
      }
    records.splice(0, Infinity, ...[...byRank].sort(([a], [b]) => a - b).map(([, record]) => record));
  }
  const [stray] = [...unclaimed.values()].flat();
  // The part that is cut off may have admitted it.
  if (stray === undefined || openings.flat().some(({ isCut }) => isCut)) return [...openings];
  throw refusal(`${newcomers[stray].name} is of a newcomer that no other record admits, and so of another job`);
}

/**
 * Reads what `CCL_RECORD` wrote: its folder, or a list of its files' paths or bytes. A file that is cut short is read as far
 * as it goes. One that is malformed or of another job is `INVALID_ARGUMENT`, with its name.
 *
 * @example
 * ```ts
 * const outcomes = await runSettled(simulator({ replay: readRecord('crash') }), program);
 * ```
 */
export function readRecord(files: string | readonly (string | Uint8Array)[]): JobRecord {
  const sources = typeof files === 'string' ? [files] : files;
  if (!Array.isArray(sources) || sources.length === 0)
    throw invalid('files', 'a folder, or a list of paths or bytes', files);
  const records = checkList('files', sources).flatMap((source, index) => {
    if (source instanceof Uint8Array) return parseRankRecord(`files[${index}]`, source);
    if (typeof source === 'string') return readPath(source);
    throw invalid(`files[${index}]`, 'a path or a Uint8Array', source);
  });
  const [founders, newcomers] = [false, true].map((joined) =>
    records.filter(({ head }) => !!head.worldRanks === joined),
  );
  if (founders.length === 0)
    throw refusal(`${newcomers[0].name} is of a newcomer, and there is no record of the first ranks`);
  const byOpening = [...groupBy([...founders.keys()], (index) => founders[index].head.opening)].sort(
    ([a], [b]) => a - b,
  );
  const openings = byOpening.map(([, indexes]) => ofOneJob(indexes.map((index) => founders[index])));
  const record = Object.freeze({ ranks: openings[0].length, openings: openings.length });
  contents.set(record, withNewcomers(openings, newcomers));
  return record;
}
