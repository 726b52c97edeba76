import { createHash } from 'node:crypto';
import { type Algorithm, CclError } from '@ccl/core';
import {
  ALGORITHMS,
  eligibleAlgorithms,
  invalid,
  PATTERNS,
  type Pattern,
  type Reader,
  ranksText,
  read,
  reasonText,
  type TunedRule,
  type TunedRules,
} from '@ccl/core/internal';
import { TILE_SIZES } from './data-plane.js';
import { startUpError } from './launch/environment.js';

/** What `ccl tune` finds, as its file holds it. Nothing in it can change a result's bits. */
export interface Tuning {
  readonly version: 1;
  /** The job that it was measured on. Another is refused. */
  readonly ranks?: number | undefined;
  readonly hosts?: number | undefined;
  readonly transports?: readonly string[] | undefined;
  /** How much of a message moves at a time. */
  readonly tileBytes?: number | undefined;
  /** For each collective, what `'auto'` picks: the first rule that holds. */
  readonly rules?: TunedRules | undefined;
}

const tileBytes: Reader<number> = (path, value) => {
  const bytes = read.size(path, value);
  if (!TILE_SIZES.includes(bytes))
    throw invalid(path, `a power of two from ${TILE_SIZES[0]} to ${TILE_SIZES.at(-1)}`, value);
  return bytes;
};

const ruleFields = read.object({ upToBytes: read.size, algorithm: read.word(ALGORITHMS), divide: read.flag });

const rulesFor =
  (pattern: Pattern): Reader<TunedRule[]> =>
  (path, value) =>
    read
      .list(ruleFields)(path, value)
      .map(({ upToBytes, algorithm, divide = false }, index, all) => {
        const eligible = eligibleAlgorithms(pattern);
        if (!eligible.includes(algorithm as Algorithm))
          throw invalid(
            `${path}[${index}].algorithm`,
            `one of ${eligible.join(', ')}, which all give the same bits`,
            algorithm,
          );
        if (divide && (pattern !== 'allReduce' || algorithm !== 'direct'))
          throw invalid(`${path}[${index}].divide`, 'left out, except for a direct allReduce', divide);
        if (index > 0 && (upToBytes ?? Infinity) <= (all[index - 1].upToBytes ?? Infinity))
          throw invalid(
            `${path}[${index}].upToBytes`,
            'above that of the rule before, or it would never hold',
            upToBytes,
          );
        return { upToBytes, algorithm: algorithm as Algorithm, divide };
      });

const fields = read.object({
  version: read.version,
  ranks: read.count(2 ** 20),
  hosts: read.count(2 ** 20),
  transports: read.list(read.word(['ib', 'shm', 'tcp'])),
  tileBytes,
  rules: read.object(Object.fromEntries(PATTERNS.map((pattern) => [pattern, rulesFor(pattern)]))),
});

function checkTuning(value: unknown): Tuning {
  const { version, ranks, hosts, transports, tileBytes, rules = {} } = fields('tuning', value);
  if (version === undefined) throw new CclError('INVALID_ARGUMENT', 'tuning.version is missing: add "version": 1');
  // In one order, so that equal tunings have equal digests.
  const sorted = Object.fromEntries(PATTERNS.flatMap((pattern) => (rules[pattern] ? [[pattern, rules[pattern]]] : [])));
  return { version, ranks, hosts, transports: transports?.sort(), tileBytes, rules: sorted };
}

/** `given` is a tuning, or the path of its file. */
export function loadTuning(given: unknown): Tuning | undefined {
  if (given === undefined) return undefined;
  if (typeof given !== 'string') return checkTuning(given);
  try {
    return checkTuning(read.json('a tuning file', read.file(given)));
  } catch (cause) {
    const code = cause instanceof CclError ? cause.code : 'INVALID_ARGUMENT';
    throw new CclError(code, `cannot use the tuning file ${given}: ${reasonText(cause)}`, { cause });
  }
}

export const digestOf = (tuning: Tuning | undefined) =>
  tuning ? `#${createHash('sha256').update(JSON.stringify(tuning)).digest('hex').slice(0, 12)}` : 'none';

/** Ranks with different tunings would pick different plans for one call. */
export function checkSameTuning(digests: readonly string[]): void {
  const others = [...digests.keys()].filter((rank) => digests[rank] !== digests[0]);
  if (others.length === 0) return;
  const sides = `rank 0 has ${digests[0]}, and rank ${others[0]} has ${digests[others[0]]}`;
  throw startUpError(
    `the tuning of ${ranksText(others)} is not rank 0's: ${sides}. Give every rank the same CCL_TUNING.`,
    others,
  );
}

export function checkFits(tuning: Tuning, job: { ranks: number; hosts: number; transports: readonly string[] }): void {
  const { ranks = job.ranks, hosts = job.hosts, transports = job.transports } = tuning;
  if (ranks === job.ranks && hosts === job.hosts && job.transports.every((name) => transports.includes(name))) return;
  const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;
  const text = (of: typeof job) =>
    `${counted(of.ranks, 'rank')} on ${counted(of.hosts, 'host')} over ${of.transports.join(' and ') || 'no links'}`;
  const fix = 'Run ccl tune as this job is run, or unset CCL_TUNING.';
  throw startUpError(`the tuning is for ${text({ ranks, hosts, transports })}, and this job has ${text(job)}. ${fix}`);
}
