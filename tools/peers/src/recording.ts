// Run as the ranks of a job, it times the eight programs with and without a record, in short alternating turns.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { geometricMean, median } from '@ccl/cli/internal';
import { tcp } from '@ccl/tcp-backend';
import { PROGRAMS, stepsOn } from './program-steps.js';

const [WARM_UP_ROUNDS, ROUNDS, TURN_MS] = [40, 101, 5];

const folder = mkdtempSync(join(tmpdir(), 'ccl-recording-'));
const [plain] = await tcp().open();
process.env.CCL_RECORD = folder;
const [recorded] = await tcp().open();
const sides = [plain, recorded].map((comm) => ({ comm, ...stepsOn(comm) }));
let step = 0;

async function turnMs({ comm, steps, reset }: (typeof sides)[number], name: (typeof PROGRAMS)[number], count: number) {
  reset();
  await comm.barrier();
  const start = performance.now();
  for (let index = 0; index < count; index++) await steps[name](step++);
  return (await comm.allReduce(Float64Array.of(performance.now() - start), { op: 'max' })).output[0];
}

const counts = PROGRAMS.map(() => 4);
const ratios = PROGRAMS.map((): number[] => []);
for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
  for (const [index, name] of PROGRAMS.entries()) {
    const times = [0, 0];
    for (const side of round % 2 === 0 ? [0, 1] : [1, 0]) times[side] = await turnMs(sides[side], name, counts[index]);
    if (round >= 0) ratios[index].push(times[1] / times[0]);
    else if (times[0] < TURN_MS) counts[index] = Math.ceil(1.5 * counts[index]);
  }
}

const medians = ratios.map(median);
const cells = PROGRAMS.map((name, index) => `${name} ${medians[index].toFixed(3)}×`);
if (plain.rank === 0) console.log(`${cells.join(', ')}; geometric mean ${geometricMean(medians).toFixed(3)}×`);
await Promise.all([plain.close(), recorded.close()]);
rmSync(folder, { recursive: true });
