import { fileURLToPath } from 'node:url';
import { run } from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import { expect } from 'vitest';
import { ccl } from '../tools/cli/test/support.js';

/** Runs an example's demo on the simulator and as processes, expects the same of each rank, and gives that. */
export async function onBoth(example, ranks, demo) {
  const simulated = await run(simulator({ ranks, deadlockMs: 10_000 }), demo);
  const { status, lines } = await ccl([
    'run',
    '-n',
    `${ranks}`,
    fileURLToPath(new URL(`${example}/dist/rank.js`, import.meta.url)),
  ]);
  expect([status, lines.sort()]).toEqual([0, simulated.map((result, rank) => `[${rank}] ${JSON.stringify(result)}`)]);
  return simulated;
}
