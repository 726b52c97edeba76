import { type Fault, grows, type Job } from './job.js';
import type { Report } from './report.js';
import type { Trial } from './trial.js';

/** Past its deadline, `agree` or `shrink` still waits a second for a rank that had taken part. The rest is for load. */
const OVERRUN_MS = 2500;

type Of<K extends Report['kind']> = Extract<Report, { kind: K }>;

export const reportsOf = <K extends Report['kind']>(reports: readonly Report[], kind: K) =>
  reports.filter((report): report is Of<K> => report.kind === kind);

const victimsOf = ({ faults }: Job, kind: Fault['kind']) =>
  faults.flatMap((fault) => (fault.kind === kind && 'rank' in fault ? [fault.rank] : []));

const allRanks = (job: Job) => [...new Array(job.ranks + Number(grows(job))).keys()];

/**
 * The ranks that a partition hides from `rank`. Resets come one after another, and meanwhile ranks tell each other whom
 * they have lost. So after those any rank may be named or left out, and all that is due is that at most one group goes on.
 */
function hiddenFrom(job: Job, rank: number): number[] {
  if (job.faults.some(({ kind }) => kind === 'reset')) return allRanks(job);
  const side = job.faults.find((fault) => 'side' in fault)?.side ?? [];
  const isInside = (other: number) => side.includes(job.hosts?.[other] ?? 0);
  return allRanks(job).filter((other) => isInside(other) !== isInside(rank));
}

/** The ranks that had ended without a group by then. A rank that wakes may still count on one, and finds it gone. */
const givenUpBy = (fates: Trial['fates'], at: number) =>
  fates.flatMap(({ reports }, rank) =>
    reportsOf(reports, 'ended').some((end) => end.members.length === 0 && end.at <= at) ? [rank] : [],
  );

/** Whether the job's faults account for an error that `rank` got, and for each rank that it names. */
function isExplained(
  job: Job,
  fates: Trial['fates'],
  rank: number,
  { code, worldRanks, members, at }: Of<'error'>,
): boolean {
  const silent = [...victimsOf(job, 'stop'), ...hiddenFrom(job, rank)];
  const killed = victimsOf(job, 'kill');
  const [stray] = victimsOf(job, 'mismatch');
  // With one rank on each side of a mismatch, the higher is at fault.
  const isTie = stray !== undefined && members.length - killed.length <= 2;
  const culprits: Partial<Record<typeof code, readonly number[]>> = {
    PEER_LOST: [...killed, ...silent, ...(silent.includes(rank) ? givenUpBy(fates, at) : [])],
    TIMEOUT: silent,
    MISMATCH: isTie ? members.filter((member) => member >= stray) : victimsOf(job, 'mismatch'),
  };
  return worldRanks.length > 0 && worldRanks.every((culprit) => culprits[code]?.includes(culprit));
}

/** Whether a rank is on a side that has a majority, whatever it gets to hear of the deaths on the other, and whether or not a newcomer had come. */
function mustFinish(job: Job, rank: number): boolean {
  const silent = [...victimsOf(job, 'stop'), ...hiddenFrom(job, rank)];
  const side = allRanks(job).filter((other) => !silent.includes(other) && !victimsOf(job, 'kill').includes(other));
  const { length } = side.filter((other) => other < job.ranks);
  const winsTie = length === silent.length && side[0] < Math.min(...silent);
  return side.includes(rank) && (length > silent.length || winsTie);
}

/** What is wrong with how a job went. */
export function problemsIn(job: Job, { hung, fates }: Trial): string[] {
  if (hung) return ['it hung'];
  const survivors = allRanks(job).filter((rank) => !victimsOf(job, 'kill').includes(rank));
  const endOf = (rank: number) => reportsOf(fates[rank].reports, 'ended').at(0);
  const finishers = survivors.filter((rank) => endOf(rank)?.members.length);
  const problems = fates.flatMap(({ reports }, rank) => [
    ...reportsOf(reports, 'wrong').map(({ message }) => `rank ${rank} got a wrong result: ${message}`),
    ...reportsOf(reports, 'error')
      .filter((error) => !isExplained(job, fates, rank, error))
      .map(
        ({ code, worldRanks, message }) => `rank ${rank} got ${code} [${worldRanks}] with no such cause: ${message}`,
      ),
  ]);
  for (const rank of survivors) {
    const [end, { status, reports }] = [endOf(rank), fates[rank]];
    const problem = (text: string) => problems.push(`rank ${rank} ${text}`);
    const [refusal] = reportsOf(reports, 'refused');
    if (refusal && status === 0) {
      if (refusal.code !== 'RENDEZVOUS' || mustFinish(job, rank)) problem(`was refused: ${refusal.message}`);
    } else if (!end || status !== 0) problem(`ended with status ${status}`);
    else if (end.members.length === 0 && mustFinish(job, rank)) problem('was in a majority, and did not finish');
    else if (end.members.length > 0 && `${end.members}` !== `${finishers}`)
      problem(`finished with ranks ${end.members}, but ranks ${finishers} finished`);
    if (end && end.longestCallMs > job.timeoutMs + OVERRUN_MS && !victimsOf(job, 'stop').includes(rank))
      problem(`had a call that took ${Math.round(end.longestCallMs)} ms`);
    if (victimsOf(job, 'mismatch').length > 0 && reportsOf(reports, 'error').length === 0) problem('missed a mismatch');
  }
  return problems;
}

/** In a job with one death or one mismatch and no other fault, how long it took until the last rank had its error. */
export function noticeOf({ faults }: Job, { fates }: Trial): { kind: Fault['kind']; ms: number } | undefined {
  const [strayed] = fates.flatMap(({ reports }) => reportsOf(reports, 'straying'));
  const struckAt = strayed?.at ?? fates.find(({ killedAt }) => killedAt)?.killedAt;
  if (faults.length > 1 || struckAt === undefined) return undefined;
  const noticed = fates.flatMap(({ reports }) => reportsOf(reports, 'error').at(0)?.at ?? []);
  return { kind: faults[0].kind, ms: Math.max(struckAt, ...noticed) - struckAt };
}
