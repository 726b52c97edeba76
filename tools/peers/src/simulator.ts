// How fast the simulator is. Each figure has a process of its own, so that none finds the heap as another left it.

import { execFileSync } from 'node:child_process';
import { median } from '@ccl/cli/internal';
import { type Communicator, run } from '@ccl/core';
import { model, simulator } from '@ccl/inprocess';
import { programProperty } from '@ccl/testkit';
import fc from 'fast-check';
import { markdownTable } from 'markdown-table';

const ROUNDS = 9;

async function secondsOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

async function medianOf(rounds: number, measure: () => Promise<number>): Promise<number> {
  const samples: number[] = [];
  while (samples.length < rounds) samples.push(await measure());
  return median(samples);
}

async function sumRanks(comm: Communicator): Promise<void> {
  const { output } = await comm.allReduce(new Float32Array(16).fill(comm.rank));
  if (output[15] !== (comm.size * (comm.size - 1)) / 2) throw new Error('a sum is wrong');
}

async function prediction(): Promise<string> {
  const seconds = await secondsOf(() =>
    model({ topology: 'dgx-h100', ranks: 16_384 }).predict('allReduce', { count: 2 ** 28 }),
  );
  return `${seconds.toFixed(1)} s, ${Math.round(process.resourceUsage().maxRSS / 1024)} MiB`;
}

async function casesPerSecond<T>(property: fc.IAsyncProperty<T>): Promise<string> {
  const numRuns = 3000;
  return (numRuns / (await medianOf(ROUNDS, () => secondsOf(() => fc.assert(property, { numRuns }))))).toFixed(0);
}

/** What a direct all-reduce does: each part is copied to its owner, added pairwise there, and copied back. */
function plainAllReduce(buffers: readonly Float32Array[], slots: readonly Float32Array[]): void {
  const { length } = slots[0];
  buffers.forEach((_, owner) => {
    const parts = buffers.map((buffer) => buffer.subarray(owner * length, (owner + 1) * length));
    const sums = parts.map((part, rank) => (rank === owner ? part : slots[rank]));
    for (const [rank, part] of parts.entries()) if (rank !== owner) sums[rank].set(part);
    for (let width = 1; width < sums.length; width *= 2) {
      for (let left = 0; left < sums.length; left += 2 * width) add(sums[left], sums[left + width]);
    }
    for (const part of parts) if (part !== sums[0]) part.set(sums[0]);
  });
}

function add(into: Float32Array, from: Float32Array): void {
  for (let i = 0; i < into.length; i++) into[i] += from[i];
}

async function largeAllReduce(): Promise<string> {
  const arrays = (length: number) => Array.from({ length: 8 }, () => new Float32Array(length));
  const [buffers, slots] = [arrays(2 ** 22), arrays(2 ** 19)];
  const timed = async (work: () => unknown) => {
    for (const buffer of buffers) buffer.fill(1);
    const seconds = await secondsOf(work);
    if (buffers.some((buffer) => buffer[0] !== 8 || buffer.at(-1) !== 8)) throw new Error('a sum is wrong');
    return seconds;
  };
  const simulated = () => run(simulator({ ranks: 8 }), (comm) => comm.allReduce(buffers[comm.rank]));
  const ratio = await medianOf(
    ROUNDS,
    async () => (await timed(simulated)) / (await timed(() => plainAllReduce(buffers, slots))),
  );
  return `${ratio.toFixed(2)}× the time of a plain loop`;
}

const manyRanks = async () =>
  `${(await medianOf(3, () => secondsOf(() => run(simulator({ ranks: 1024 }), sumRanks)))).toFixed(1)} s`;

const MEASURES: Record<string, () => Promise<string>> = {
  'Property cases a second: 4 ranks, one small all-reduce': () =>
    casesPerSecond(programProperty(sumRanks, { ranks: 4 })),
  'The same, always first come, first served': () =>
    casesPerSecond(fc.asyncProperty(fc.nat(), async () => void (await run(simulator({ ranks: 4 }), sumRanks)))),
  'An all-reduce of 16 MiB on 8 ranks': largeAllReduce,
  'Opening 1,024 ranks, one small all-reduce, and closing': manyRanks,
  'Predicting a 1 GiB all-reduce on 16,384 ranks': prediction,
};

const [, script, name] = process.argv;
if (name) console.log(await MEASURES[name]());
else {
  const measure = (each: string) => `${execFileSync(process.execPath, [script, each])}`.trim();
  console.log(markdownTable([['', 'Measured'], ...Object.keys(MEASURES).map((each) => [each, measure(each)])]));
}
