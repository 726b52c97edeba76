import { runSettled } from '@ccl/core';
import { readRecord, simulator } from '@ccl/inprocess';
import { type Job, numberOf } from './job.js';
import { reportsOf } from './judge.js';
import type { News } from './report.js';
import { playRounds } from './rounds.js';
import type { Trial } from './trial.js';

/** What a replay must repeat. It may add the place of a call to a message. */
function gistOf(all: readonly News[]): string[] {
  return all.flatMap((news) => {
    if (news.kind === 'ended') return `the end, with ranks ${news.members}`;
    if (news.kind === 'error')
      return `${news.code} [${news.worldRanks}] on ranks ${news.members}: ${news.message.split('\n')[0]}`;
    return news.kind === 'wrong' ? `a wrong result: ${news.message}` : [];
  });
}

/** Replays a job from the records in a folder, and gives each way in which a survivor fares otherwise than it did. */
export async function problemsInReplay(job: Job, { fates }: Trial, folder: string): Promise<string[]> {
  const replayed = fates.map((): News[] => []);
  await runSettled(simulator({ replay: readRecord(folder) }), (comm) => {
    const own = numberOf(job, comm.worldRanks[comm.rank]);
    return playRounds(comm, job, {
      isReleased: (round) => reportsOf(fates[own].reports, 'released').some((news) => news.round === round),
      report: (news) => void replayed[own].push(news),
      tally: () => ({ calls: 0, longestCallMs: 0 }),
    });
  });
  return fates.flatMap(({ reports, status }, rank) => {
    const [real, again] = [gistOf(reports), gistOf(replayed[rank])];
    const at = [...real, undefined].findIndex((gist, index) => gist !== again[index]);
    return status !== 0 || at < 0
      ? []
      : `rank ${rank} had ${real[at] ?? 'no more'}, and its replay ${again[at] ?? 'no more'}`;
  });
}
