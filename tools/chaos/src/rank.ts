// One process of a job. It is released when its input ends.

import { subscribe } from 'node:diagnostics_channel';
import { writeSync } from 'node:fs';
import { type CallEvent, run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import type { Job } from './job.js';
import type { News } from './report.js';
import { playRounds } from './rounds.js';

const job: Job = JSON.parse(process.argv[2]);

const tally = { calls: 0, longestCallMs: 0 };
const tallyCall = (event: unknown) => {
  tally.calls++;
  tally.longestCallMs = Math.max(tally.longestCallMs, performance.now() - (event as CallEvent).startMs);
};

function report(news: News): void {
  if (news.kind === 'running') subscribe('ccl:call:end', tallyCall);
  writeSync(1, `${JSON.stringify({ ...news, at: Date.now() })}\n`);
}

process.stdin.resume();

function isReleased(round: number): boolean {
  if (process.stdin.readableEnded) report({ kind: 'released', round });
  return process.stdin.readableEnded;
}

await run(tcp({ ...job.options, timeoutMs: 60_000 }), (comm) =>
  playRounds(comm, job, { isReleased, report, tally: () => tally }),
);
process.stdin.destroy();
