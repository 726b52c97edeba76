// One process of a job. It makes rounds of random calls, and recovers from each failure, until its input ends.

import { subscribe } from 'node:diagnostics_channel';
import { writeSync } from 'node:fs';
import { type CallEvent, CclError, type Communicator, run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { calls, checkCall } from '@ccl/testkit';
import fc from 'fast-check';
import { type Job, STEPS } from './job.js';
import { derive, STEPS as KINDS, pick, seedOf, someRanks, takeInTurn } from './programs/steps.js';
import type { News } from './report.js';

const job: Job = JSON.parse(process.argv[2]);
const { timeoutMs } = job;
const report = (news: News) => writeSync(1, `${JSON.stringify({ ...news, at: Date.now() })}\n`);

let isReleased = false;
process.stdin.on('end', () => (isReleased = true)).resume();

const tally = { calls: 0, longestCallMs: 0 };
const tallyCall = (event: unknown) => {
  tally.calls++;
  tally.longestCallMs = Math.max(tally.longestCallMs, performance.now() - (event as CallEvent).startMs);
};

function reportError(comm: Communicator, error: unknown): void {
  if (!(error instanceof CclError)) report({ kind: 'wrong', message: String(error) });
  else {
    const { code, worldRanks, message } = error;
    report({ kind: 'error', code, worldRanks, members: comm.worldRanks, message });
  }
}

/** Takes each kind of step that moves much data, some on the communicator itself and some on a part of it. */
async function checkSteps(comm: Communicator, round: number): Promise<void> {
  const scene = { comm, seed: pick(2 ** 20, job.seed, round), label: '0', limits: { timeoutMs }, fromAny: false };
  const part = await derive(scene, someRanks(comm.size, scene.seed));
  for (const [index, step] of [KINDS.ring, KINDS.allocated, KINDS.uneven, KINDS.window].entries()) {
    const on = pick(2, scene.seed, index) ? comm : part;
    // Every other step is long enough to fill the links' queues, so that faults find tiles in flight.
    const seed = seedOf(scene.seed + index, index % 2 === round % 2);
    if (on) await takeInTurn([step], { ...scene, comm: on, seed });
  }
  await part?.close({ timeoutMs });
}

/** Says whether every rank had been released before the round began. */
async function playRound(comm: Communicator, round: number): Promise<boolean> {
  const released = Int32Array.of(Number(isReleased));
  const list = fc.sample(calls({ ranks: comm.size }), {
    seed: job.seed * 1000 + round,
    numRuns: STEPS,
    unbiased: true,
  });
  for (const [step, call] of list.entries()) {
    const strays =
      round === 0 &&
      job.faults.some((fault) => fault.kind === 'mismatch' && fault.rank === comm.rank && fault.step === step);
    if (strays) report({ kind: 'straying' });
    const [other] = strays ? fc.sample(calls({ ranks: comm.size }), { seed: job.seed, numRuns: 1 }) : [];
    // Half of the time only the label differs.
    const made = other && job.seed % 24 < 12 ? other : call;
    await checkCall(comm, { ...made, style: { ...made.style, timeoutMs, ...(strays && { label: 'stray' }) } });
  }
  await checkSteps(comm, round);
  return (await comm.allReduce(released, { op: 'min', timeoutMs })).output[0] === 1;
}

await run(tcp({ ...job.options, timeoutMs: 60_000 }), async (first) => {
  let comm = first;
  await comm.barrier();
  subscribe('ccl:call:end', tallyCall);
  report({ kind: 'running' });
  try {
    for (let round = 0; ; round++) {
      const isLast = await playRound(comm, round).catch((error) => reportError(comm, error));
      if (!(await comm.agree(isLast !== undefined, { timeoutMs }))) comm = await comm.shrink({ timeoutMs });
      else if (isLast) return report({ kind: 'ended', members: comm.worldRanks, ...tally });
    }
  } catch (error) {
    reportError(comm, error);
    return report({ kind: 'ended', members: [], ...tally });
  }
});
process.stdin.destroy();
