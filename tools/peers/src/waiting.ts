// Run as the two ranks of a job, it shows what waiting costs: processor time, heap, and the speed of other calls.

import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { median } from '@ccl/cli/internal';
import { type Communicator, run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { stepsOn } from './program-steps.js';

const [WAIT_MS, PENDING_CALLS, ROUNDS, STEPS] = [5000, 20_000, 31, 4000];

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc') as () => void;

async function shareOfCore(wait: () => Promise<unknown>): Promise<string> {
  const [start, before] = [performance.now(), process.cpuUsage()];
  await wait();
  const { user, system } = process.cpuUsage(before);
  return `${((user + system) / (10 * (performance.now() - start))).toFixed(2)}% of a core`;
}

/** Rank 0 issues the calls, and rank 1 answers them only once they have been measured. */
async function heapPerCall(comm: Communicator, other: Communicator, call: (data: Int32Array) => Promise<unknown>) {
  const buffers = Array.from({ length: PENDING_CALLS }, (_, index) => new Int32Array(32).fill(index));
  if (comm.rank === 1) await other.barrier();
  collect();
  const before = process.memoryUsage().heapUsed;
  const calls = buffers.map(call);
  await sleep(50);
  collect();
  const bytes = (process.memoryUsage().heapUsed - before) / PENDING_CALLS;
  await Promise.all([comm.rank === 0 && other.barrier(), ...calls]);
  return `${bytes.toFixed(0)} bytes of heap`;
}

/** The time of a program's steps while rank 0 has a collective and a receive pending, over their time without. */
async function slowdown(comm: Communicator, other: Communicator, step: (step: number) => Promise<void>) {
  const time = async () => {
    await comm.barrier();
    const start = performance.now();
    for (let index = 0; index < STEPS; index++) await step(index);
    return performance.now() - start;
  };
  const stall = () => [
    other.barrier(),
    comm.rank === 0 ? other.recv(new Int32Array(1), { from: 1 }) : other.send(new Int32Array(1), { to: 0 }),
  ];
  const ratios: number[] = [];
  while (ratios.length < ROUNDS) {
    const alone = await time();
    const stalled = comm.rank === 0 ? stall() : undefined;
    ratios.push((await time()) / alone);
    await Promise.all(stalled ?? stall());
  }
  return `${median(ratios).toFixed(2)}× the time`;
}

await run(tcp(), async (comm) => {
  const say = (line: string) => comm.rank === 0 && console.log(line);
  const other = await comm.split({ color: 0 });
  const late = <T>(call: () => Promise<T>) => (comm.rank === 1 ? sleep(WAIT_MS).then(call) : call());
  const transfer = (data: Int32Array) => (comm.rank === 0 ? comm.recv(data, { from: 1 }) : comm.send(data, { to: 0 }));
  // The runtime tidies its heap some seconds after it has started, which is no cost of waiting.
  await sleep(2 * WAIT_MS);
  say(`idle: ${await shareOfCore(() => sleep(WAIT_MS))}`);
  say(`waiting in a barrier: ${await shareOfCore(() => late(() => comm.barrier()))}`);
  say(`waiting in a receive: ${await shareOfCore(() => late<unknown>(() => transfer(new Int32Array(1))))}`);
  const { steps } = stepsOn(comm);
  for (const name of ['scalar', 'request'] as const)
    say(`${name} beside stalled calls: ${await slowdown(comm, other, steps[name])}`);
  say(`a pending receive: ${await heapPerCall(comm, other, transfer)}`);
  say(`a pending all-reduce: ${await heapPerCall(comm, other, (data) => comm.allReduce(data))}`);
  say(`a pending all-gather-v: ${await heapPerCall(comm, other, (data) => comm.allGatherV(data))}`);
});
