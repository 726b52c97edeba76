import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { CclError } from '@ccl/core';
import {
  BEAT_MS,
  beatIn,
  durationText,
  reportOn,
  reportText,
  type Sighting,
  sightingOfSilent,
} from '@ccl/core/internal';
import { glimpseOf } from '@ccl/tcp-backend/internal';
import { Command } from 'commander';
import { wholeNumber } from '../arguments.js';
import { ownJobs, type RankProcess, type Roster, rosterIn, statusFileIn } from './job-folder.js';

/** A rank whose event loop has not turned within this long is not yielding. */
const PATIENCE_MS = 3.5 * BEAT_MS;
/** On a machine so busy that this command is slow to start, it waits for less, so as to answer by then. */
const [ANSWER_MS, LEAST_PATIENCE_MS] = [1600, 2 * BEAT_MS];
const LOOK_MS = 50;

const nameOf = ({ pid, command, ranks }: Roster) =>
  `job ${pid}, ${ranks.length} ${ranks.length === 1 ? 'rank' : 'ranks'} of ${JSON.stringify(command.join(' ').slice(0, 200))}`;

/** `pid` is that of a launcher, of a rank, or of something that has started only one launcher. */
function findJob(pid: number | undefined) {
  const all = ownJobs();
  const own = all.filter(({ roster }) => roster.pid === pid || roster.ranks.some((rank) => rank.pid === pid));
  const jobs =
    pid === undefined ? all : own.length > 0 ? own : all.filter(({ roster }) => roster.ancestors.includes(pid));
  if (jobs.length === 1) return jobs[0];
  const list = jobs.map(({ roster }) => `\n  ${nameOf(roster)}`).join('');
  if (jobs.length > 1)
    throw new CclError('INVALID_ARGUMENT', `you have ${jobs.length} jobs. Give the number of one:${list}`);
  const lack =
    pid === undefined ? 'you have no running job of ccl run' : `process ${pid} is no job of yours from ccl run`;
  throw new CclError('UNAVAILABLE', `${lack}, on this machine and with ${tmpdir()} as its temporary folder`);
}

/** Unless it `isLast`, a look gives undefined for a rank that has not written its status since `sinceMs`. */
function look(
  folder: string,
  rank: number,
  { pid, ending }: RankProcess,
  sinceMs: number,
  isLast: boolean,
): Sighting | undefined {
  const glimpse = glimpseOf(pid ?? 0, statusFileIn(folder, rank));
  const [silent, beat] = [sightingOfSilent(rank, glimpse), glimpse.file && beatIn(glimpse.file)];
  if (ending)
    return { rank, state: 'ended', cause: ending, lastCall: beat?.state === 'closed' ? undefined : silent.lastCall };
  if (glimpse.isStopped) return silent;
  if (!glimpse.file?.length) return { rank, state: 'starting' };
  if (!beat || (beat.atMs < sinceMs && beat.state !== 'closed')) return isLast ? silent : undefined;
  const { atMs: _, ...sighting } = beat;
  return { ...sighting, rank };
}

async function survey(folder: string, first: Roster): Promise<Sighting[]> {
  const [sinceMs, sightings] = [Date.now(), new Array<Sighting | undefined>(first.ranks.length).fill(undefined)];
  const patienceMs = Math.max(LEAST_PATIENCE_MS, Math.min(PATIENCE_MS, ANSWER_MS - performance.now()));
  for (;;) {
    const [roster, isLast] = [rosterIn(folder), Date.now() - sinceMs > patienceMs];
    if (!roster) throw new CclError('UNAVAILABLE', `${nameOf(first)} has just ended`);
    for (const rank of sightings.keys()) sightings[rank] ??= look(folder, rank, roster.ranks[rank], sinceMs, isLast);
    if (!sightings.includes(undefined)) return sightings as Sighting[];
    await sleep(LOOK_MS);
  }
}

async function status(pid: number | undefined, { json }: { json?: boolean }): Promise<void> {
  const { folder, roster } = findJob(pid);
  const report = reportOn(await survey(folder, roster));
  const forMs = Date.now() - roster.startedMs;
  const pids = roster.ranks.map((rank) => rank.pid);
  if (json) console.log(JSON.stringify({ pid: roster.pid, command: roster.command, forMs, pids, ...report }));
  else console.log('%s', reportText(`${nameOf(roster)}, has run for ${durationText(forMs)}:`, report));
}

export const statusCommand = new Command('status')
  .description('say what each rank of a running job of ccl run is doing, and who waits for whom')
  .argument('[pid]', "the launcher's process, or a rank's; by default your only job", wholeNumber(1))
  .option('--json', 'print one object')
  .addHelpText('after', '\nExample:\n  ccl status')
  .action(status);
