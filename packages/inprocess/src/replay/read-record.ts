import { CclError } from '@ccl/core';
import { checkList, files, groupBy, invalid, isRecordName, ranksText, reasonText } from '@ccl/core/internal';
import { parseRankRecord, type RankRecord } from './rank-record.js';

const MOST_FILE_BYTES = 2 ** 30;

/** What timing decided in a real job, as {@link readRecord} gives it. */
export interface JobRecord {
  readonly ranks: number;
  /** How many times the job's script opened a backend. A replay takes them in turn. */
  readonly openings: number;
}

/** For each opening, the ranks' records. */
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
  const byOpening = [...groupBy([...records.keys()], (index) => records[index].head.opening)].sort(([a], [b]) => a - b);
  const openings = byOpening.map(([, indexes]) => ofOneJob(indexes.map((index) => records[index])));
  const record = Object.freeze({ ranks: openings[0].length, openings: openings.length });
  contents.set(record, openings);
  return record;
}
