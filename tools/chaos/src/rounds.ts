// One rank's program. It makes rounds of random calls, and recovers from each failure, until it is released.

import { CclError, type Communicator } from '@ccl/core';
import { calls, checkCall } from '@ccl/testkit';
import fc from 'fast-check';
import { type Job, STEPS } from './job.js';
import { derive, STEPS as KINDS, pick, seedOf, someRanks, takeInTurn } from './programs/steps.js';
import type { News } from './report.js';

/** All that a rank has to do with the world outside its job. */
export interface Outside {
  isReleased(round: number): boolean;
  report(news: News): void;
  tally(): { readonly calls: number; readonly longestCallMs: number };
}

function newsOf(comm: Communicator, error: unknown): News {
  if (!(error instanceof CclError)) return { kind: 'wrong', message: String(error) };
  const { code, worldRanks, message } = error;
  return { kind: 'error', code, worldRanks, members: comm.worldRanks, message };
}

/** Takes each kind of step that moves much data, some on the communicator itself and some on a part of it. */
async function checkSteps(comm: Communicator, job: Job, round: number): Promise<void> {
  const { timeoutMs } = job;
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
async function playRound(
  comm: Communicator,
  job: Job,
  round: number,
  { isReleased, report }: Outside,
): Promise<boolean> {
  const { timeoutMs } = job;
  const released = Int32Array.of(Number(isReleased(round)));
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
  await checkSteps(comm, job, round);
  return (await comm.allReduce(released, { op: 'min', timeoutMs })).output[0] === 1;
}

export async function playRounds(first: Communicator, job: Job, outside: Outside): Promise<void> {
  const [{ timeoutMs }, { report, tally }] = [job, outside];
  let comm = first;
  try {
    await comm.barrier();
    report({ kind: 'running' });
    for (let round = 0; ; round++) {
      const isLast = await playRound(comm, job, round, outside).catch((error) => report(newsOf(comm, error)));
      if (!(await comm.agree(isLast !== undefined, { timeoutMs }))) comm = await comm.shrink({ timeoutMs });
      else if (isLast) return report({ kind: 'ended', members: comm.worldRanks, ...tally() });
    }
  } catch (error) {
    report(newsOf(comm, error));
    return report({ kind: 'ended', members: [], ...tally() });
  }
}
