// One process or worker of a job. It is released when its input ends.

import { subscribe } from 'node:diagnostics_channel';
import { writeSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { type CallEvent, CclError, run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { threads } from '@ccl/thread-backend';
import type { Job } from './job.js';
import type { News } from './report.js';
import { playRounds } from './rounds.js';

/** A meeting that a partition breaks keeps the members for up to 15 seconds. They then recover, and play a round. */
const NEWCOMER_MS = 25_000;

const job: Job = JSON.parse(process.argv[2]);
const isNewcomer = process.argv[3] === 'newcomer';

const tally = { calls: 0, longestCallMs: 0 };
const tallyCall = (event: unknown) => {
  const { call, startMs } = event as CallEvent;
  tally.calls++;
  // A meeting with newcomers has a deadline of its own.
  if (call !== 'grow') tally.longestCallMs = Math.max(tally.longestCallMs, performance.now() - startMs);
};

function report(news: News): void {
  if (news.kind === 'running') subscribe('ccl:call:end', tallyCall);
  const line = JSON.stringify({ ...news, at: Date.now() });
  if (parentPort) parentPort.postMessage(line);
  else writeSync(1, `${line}\n`);
}

process.stdin.resume();

function isReleased(round: number): boolean {
  if (process.stdin.readableEnded) report({ kind: 'released', round });
  return process.stdin.readableEnded;
}

const timeoutMs = isNewcomer ? NEWCOMER_MS : 60_000;
const backend = job.options === 'threads' ? threads(workerData, { timeoutMs }) : tcp({ ...job.options, timeoutMs });
let hasStarted = false;
if (isNewcomer) report({ kind: 'calling' });
await run(backend, (comm) => {
  hasStarted = true;
  return playRounds(comm, job, { isReleased, report, tally: () => tally });
}).catch((error) => {
  if (hasStarted || !isNewcomer || !(error instanceof CclError)) throw error;
  report({ kind: 'refused', code: error.code, message: error.message });
});
process.stdin.destroy();
