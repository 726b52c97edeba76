// One rank of the soak. It trains a model whose right weights are known at every step, whatever the number of ranks.

import { readdirSync, readFileSync } from 'node:fs';
import { CclError, type Communicator, type HostDevice, run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';

const [WEIGHTS, SAMPLES] = [20_000, 12];

export type SoakNews = { readonly worldRank: number; readonly step: number } & (
  | { readonly kind: 'started'; readonly pid: number }
  /** For how long `grow` has kept a member from training. */
  | { readonly kind: 'admitted'; readonly pauseMs: number }
  | { readonly kind: 'held'; readonly held: Readonly<Record<string, number>> }
  | { readonly kind: 'finished' }
);

/** Sample `s` adds `s + 1` times this to a weight's gradient. All sums wrap round. */
const slopeOf = (step: number, weight: number) => Math.imul(step + 1, 2 * weight + 1);
const weightAfter = (steps: number, weight: number) =>
  Math.imul(Math.imul(((steps * (steps + 1)) / 2) % 2 ** 32, 2 * weight + 1), (SAMPLES * (SAMPLES + 1)) / 2);

const attempt = <T>(call: Promise<T>) =>
  call.catch((error) => (error instanceof CclError && error.code === 'PEER_LOST' ? undefined : Promise.reject(error)));

function held(): Record<string, number> {
  globalThis.gc?.();
  const { heapUsed, heapTotal, rss } = process.memoryUsage();
  return {
    descriptors: readdirSync('/proc/self/fd').length,
    threads: readdirSync('/proc/self/task').length,
    mappings: readFileSync('/proc/self/maps', 'utf8').split('memfd:ccl').length - 1,
    heapKiB: Math.round(heapUsed / 1024),
    heapCapacityKiB: Math.round(heapTotal / 1024),
    residentKiB: Math.round(rss / 1024),
  };
}

async function train(first: Communicator<HostDevice>): Promise<void> {
  let comm = first;
  let goesOn = true;
  const [steps, weights] = [Float64Array.of(first.joined ? -1 : 0), new Int32Array(WEIGHTS)];
  const gradient = comm.device.alloc('i32', WEIGHTS);
  const say = (news: object) =>
    console.log(JSON.stringify({ worldRank: first.worldRanks[first.rank], step: steps[0], ...news }));
  process.on('SIGHUP', () => say({ kind: 'held', held: held() }));
  process.on('SIGUSR2', () => (goesOn = false));

  async function handOver(): Promise<boolean> {
    const copies = [steps.slice(), weights.slice()] as const;
    if (!(await comm.agree((await attempt(comm.broadcast([...copies]))) !== undefined))) return false;
    if (copies[0][0] < 0 || (steps[0] >= 0 && steps[0] !== copies[0][0]))
      throw new Error(`rank 0 is at step ${copies[0][0]}`);
    steps.set(copies[0]);
    weights.set(copies[1]);
    return true;
  }

  /** Says whether all survivors have taken it. It is the last if any rank has been told to stop. */
  async function takeStep(): Promise<boolean | 'last'> {
    let share = 0;
    for (let sample = comm.rank; sample < SAMPLES; sample += comm.size) share += sample + 1;
    for (let weight = 0; weight < WEIGHTS; weight++)
      gradient.array[weight] = Math.imul(share, slopeOf(steps[0], weight));
    const sums = await attempt(Promise.all([comm.allReduce(gradient), comm.allReduce(Int32Array.of(Number(!goesOn)))]));
    if (!(await comm.agree(sums !== undefined))) return false;
    steps[0]++;
    for (let weight = 0; weight < WEIGHTS; weight++) {
      weights[weight] += gradient.array[weight];
      if (weights[weight] !== weightAfter(steps[0], weight))
        throw new Error(`weight ${weight} is wrong at step ${steps[0]}`);
    }
    return sums?.[1].output[0] ? 'last' : true;
  }

  let outcome: boolean | 'last' = await handOver();
  say({ kind: 'started', pid: process.pid });
  while (outcome !== 'last') {
    if (outcome) outcome = await takeStep();
    else {
      comm = await comm.shrink();
      outcome = await handOver();
      continue;
    }
    if (outcome !== true) continue;
    const [before, startMs] = [comm, performance.now()];
    comm = (await attempt(comm.grow())) ?? comm;
    if (comm === before) continue;
    say({ kind: 'admitted', pauseMs: performance.now() - startMs });
    outcome = await handOver();
  }
  say({ kind: 'finished' });
}

await run(tcp({ timeoutMs: 30_000 }), train);
