// Fits a topology to `ccl bench` over TCP, and holds its modelled times for whole programs against measured ones.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { median } from '@ccl/cli/internal';
import { type Communicator, run } from '@ccl/core';
import { trainingStep } from '@ccl/example-layouts';
import { clockOf, parseTopology, simulator } from '@ccl/inprocess';
import { tcp } from '@ccl/tcp-backend';
import { markdownTable } from 'markdown-table';
import { PROGRAMS, type Step, stepsOn } from './program-steps.js';

const [ROUNDS, SAMPLES] = [5, 7];
const CCL = fileURLToPath(import.meta.resolve('@ccl/cli/bin'));
/** The operations that `ccl bench` measures for each dtype, and their sizes. */
const BENCHES = {
  f32: { operations: ['all_reduce', 'all_gather', 'broadcast', 'ping_pong'], sizes: '8,4K,16K,64K,256K' },
  bf16: { operations: ['all_reduce', 'all_gather', 'reduce_scatter', 'ping_pong'], sizes: '8,32K,128K,512K' },
};

/** The model of `examples/layouts`, made small, on devices that take no time. */
const SMALL = {
  layers: 8,
  width: 256,
  parameters: 2 ** 20,
  tokens: 2 ** 15,
  microbatchTokens: 256,
  flopsPerSecond: Infinity,
};

interface Case {
  readonly name: string;
  /** What `ccl bench` measures for it. */
  readonly dtype: keyof typeof BENCHES;
  readonly steps: number;
  stepOn(comm: Communicator): Step;
}

const CASES: readonly Case[] = [
  ...PROGRAMS.map(
    (name): Case => ({
      name,
      dtype: 'f32',
      steps: name === 'late' ? 20 : 500,
      stepOn(comm) {
        const [{ steps }, clock] = [stepsOn(comm), clockOf(comm)];
        if (name !== 'late' || !clock.spent()) return steps[name];
        // Only compute that is charged takes modelled time.
        return async (step) => {
          if (step % comm.size === comm.rank) await clock.compute(1);
          await steps.scalar(step);
        };
      },
    }),
  ),
  ...[
    { tensor: 2, pipeline: 1 },
    { tensor: 1, pipeline: 2 },
  ].map(
    (layout): Case => ({
      name: `layouts, ${layout.tensor > 1 ? 'tensor' : 'pipeline'} parallel`,
      dtype: 'bf16',
      steps: 1,
      stepOn: (comm) => () => trainingStep(comm, SMALL, layout),
    }),
  ),
];

/** The microseconds of one step, by the backend's own clock. */
async function timeOn(comm: Communicator, { steps, stepOn }: Case): Promise<number> {
  const [step, clock] = [stepOn(comm), clockOf(comm)];
  await comm.barrier();
  const startMs = clock.now();
  for (let index = 0; index < steps; index++) await step(index);
  const { output } = await comm.allReduce(Float64Array.of(clock.now() - startMs), { op: 'max' });
  return (1000 * output[0]) / steps;
}

/** It prints as `programs.ts` does, which measures the rest. */
async function measureLayouts(comm: Communicator): Promise<void> {
  for (const each of CASES.slice(PROGRAMS.length)) {
    const samples: number[] = [];
    while (samples.length < 2 * SAMPLES) samples.push(await timeOn(comm, each));
    // The first half warms the compiler up.
    if (comm.rank === 0) console.log(JSON.stringify({ name: each.name, us: median(samples.slice(SAMPLES)) }));
  }
}

async function compare(): Promise<void> {
  const ccl = (...args: string[]) =>
    execFileSync(process.execPath, [CCL, ...args], { encoding: 'utf8', env: { ...process.env, CCL_TRANSPORT: 'tcp' } });
  const folder = mkdtempSync(join(tmpdir(), 'ccl-prediction-'));
  const logs = { f32: '', bf16: '' };
  const measures: { readonly name: string; readonly us: number }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const dtype of ['f32', 'bf16'] as const)
      for (const operation of BENCHES[dtype].operations)
        logs[dtype] += ccl(
          'bench',
          operation,
          ...`-n 2 --sizes ${BENCHES[dtype].sizes} --no-in-place -d ${dtype}`.split(' '),
        );
    for (const [script, ...args] of [
      ['programs.js', ...PROGRAMS],
      ['prediction.js', 'measure'],
    ]) {
      const lines = ccl('run', '-n', '2', '--no-prefix', fileURLToPath(new URL(script, import.meta.url)), ...args);
      measures.push(
        ...lines
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line)),
      );
    }
  }
  for (const [dtype, log] of Object.entries(logs)) {
    writeFileSync(join(folder, 'log'), log);
    console.log(ccl('sim', '--fit', join(folder, 'log'), '--out', join(folder, dtype)));
  }
  const rows: string[][] = [];
  for (const each of CASES) {
    const topology = parseTopology(readFileSync(join(folder, each.dtype), 'utf8'));
    const [modelled] = await run(simulator({ ranks: 2, topology, eager: 'drawn' }), (comm) => timeOn(comm, each));
    const measured = median(measures.filter(({ name }) => name === each.name).map(({ us }) => us));
    rows.push([
      each.name,
      measured.toFixed(1),
      modelled.toFixed(1),
      `${(100 * (modelled / measured - 1)).toFixed(0)}%`,
    ]);
  }
  rmSync(folder, { recursive: true });
  console.log(markdownTable([['Program', 'Measured (µs)', 'Modelled (µs)', 'Error'], ...rows], { align: [...'lrrr'] }));
}

await (process.argv[2] === 'measure' ? run(tcp(), measureLayouts) : compare());
