// Usage: main.js [TOPOLOGY [PAGE]]. The topology is a preset or a file, such as `ccl sim --fit` writes.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { CclError } from '@ccl/core';
import { parseTopology } from '@ccl/inprocess';
import { pageOf } from './page.js';
import { type Plan, planOf, SEVENTY_B } from './plan.js';

const RANKS = 512;
const LAYOUTS = [
  { tensor: 8, pipeline: 8 },
  { tensor: 8, pipeline: 2 },
  { tensor: 4, pipeline: 4 },
  { tensor: 2, pipeline: 4 },
  { tensor: 16, pipeline: 4 },
  { tensor: 2, pipeline: 1 },
];

const [name = 'dgx-h100', page = 'dist/layouts.html'] = process.argv.slice(2);
const topology = existsSync(name) ? parseTopology(readFileSync(name, 'utf8')) : name;
const title = `One step of a 70-billion-parameter model on ${RANKS} ranks of ${name}, with NCCL's times`;

console.log(`${title}. They are modelled, not measured.`);
const plans: Plan[] = [];
for (const layout of LAYOUTS) {
  const startMs = performance.now();
  try {
    const plan = await planOf(SEVENTY_B, layout, { ranks: RANKS, topology, library: 'nccl' });
    const effort = `simulated in ${((performance.now() - startMs) / 1000).toFixed(0)} s`;
    console.log(`  ${plan.name}: ${(plan.stepMs / 1000).toFixed(2)} s a step (${effort})`);
    plans.push(plan);
  } catch (error) {
    if (!(error instanceof CclError && error.code === 'LIMIT')) throw error;
    console.log(`  tensor ${layout.tensor} × pipeline ${layout.pipeline} does not fit: ${error.message}`);
  }
}
writeFileSync(page, pageOf(title, plans));
console.log(`It took at most ${Math.round(process.resourceUsage().maxRSS / 1024)} MiB, and wrote ${resolve(page)}`);
