// One rank's program. It makes rounds of random calls, and recovers from each failure, until it is released.

import { CclError, type Communicator } from '@ccl/core';
import { calls, checkCall } from '@ccl/testkit';
import fc from 'fast-check';
import { grows, type Job, MIXES, numberOf, STEPS } from './job.js';
import { derive, STEPS as KINDS, pick, seedOf, someRanks, takeInTurn } from './programs/steps.js';
import type { News } from './report.js';

/** All that a rank has to do with the world outside its job. */
export interface Outside {
  isReleased(round: number): boolean;
  report(news: News): void;
  tally(): { readonly calls: number; readonly longestCallMs: number };
}

const numbersOf = (job: Job, worldRanks: readonly number[]) => worldRanks.map((rank) => numberOf(job, rank));

function newsOf(job: Job, comm: Communicator, error: unknown): News {
  if (!(error instanceof CclError)) return { kind: 'wrong', message: String(error) };
  const { code, worldRanks, message } = error;
  return {
    kind: 'error',
    code,
    worldRanks: numbersOf(job, worldRanks),
    members: numbersOf(job, comm.worldRanks),
    message,
  };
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
    const made = other && job.seed % (2 * MIXES.length) < MIXES.length ? other : call;
    await checkCall(comm, { ...made, style: { ...made.style, timeoutMs, ...(strays && { label: 'stray' }) } });
  }
  await checkSteps(comm, job, round);
  return (await comm.allReduce(released, { op: 'min', timeoutMs })).output[0] === 1;
}

export async function playRounds(first: Communicator, job: Job, outside: Outside): Promise<void> {
  const [{ timeoutMs }, { report, tally }] = [job, outside];
  let comm = first;
  let round = 0;

  /** Plays a round and then admits any newcomer, which has yet to learn the number of the round. */
  async function goOn(): Promise<boolean> {
    if (grows(job)) [round] = (await comm.allReduce(Int32Array.of(round), { op: 'max', timeoutMs })).output;
    const isLast = await playRound(comm, job, round, outside);
    if (grows(job) && !isLast) comm = await comm.grow({ timeoutMs });
    return isLast;
  }

  try {
    if (!first.joined) await comm.barrier();
    report({ kind: 'running' });
    for (let isNew = first.joined; ; isNew = false, round++) {
      const isLast = isNew ? false : await goOn().catch((error) => report(newsOf(job, comm, error)));
      if (!(await comm.agree(isLast !== undefined, { timeoutMs }))) comm = await comm.shrink({ timeoutMs });
      else if (isLast) return report({ kind: 'ended', members: numbersOf(job, comm.worldRanks), ...tally() });
    }
  } catch (error) {
    report(newsOf(job, comm, error));
    return report({ kind: 'ended', members: [], ...tally() });
  }
}
