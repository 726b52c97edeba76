import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openPage } from './support/chromium.js';

const imports = {
  '@ccl/core': '/core/dist/index.js',
  '@ccl/core/backend': '/core/dist/backend.js',
  '@ccl/core/internal': '/core/dist/internal.js',
  '@ccl/inprocess': '/inprocess/dist/index.js',
};

const PROGRAM = `
import { run, runSettled } from '@ccl/core';
import { clockOf, simulator } from '@ccl/inprocess';

const faults = [{ kind: 'crash', rank: 0, call: 0 }];
const outcomes = await runSettled(simulator({ ranks: 4, topology: 'dgx-h100', schedule: [2, 1], faults }), async (comm) => {
  await comm.barrier().catch(() => {});
  const { output } = await (await comm.shrink()).allReduce(new Float32Array(50000).fill(comm.rank));
  return [output[49999], clockOf(comm).now() > 0];
});
const deadlock = await run(simulator({ ranks: 2 }), (comm) => comm.send(new Int8Array(1), { to: 1 - comm.rank })).catch((error) => error);
document.body.textContent = JSON.stringify([outcomes.map(({ value, reason }) => value ?? reason.code), deadlock.message]);
`;

test('the simulator runs in Chromium as it is built, with faults, a clock and call sites', async (context) => {
  const html = `<script type="importmap">${JSON.stringify({ imports })}</script><script type="module" src="/program.js"></script><body></body>`;
  const { page, problems } = await openPage(context, (path) =>
    path === '/'
      ? html
      : path === '/program.js'
        ? PROGRAM
        : readFileSync(new URL(`../..${path}`, import.meta.url), 'utf8'),
  );
  await expect.poll(async () => problems[0] ?? (await page.textContent('body')), { timeout: 60_000 }).not.toBe('');
  expect(problems).toEqual([]);
  expect(JSON.parse(await page.textContent('body'))).toEqual([
    ['PEER_LOST', [6, true], [6, true], [6, true]],
    expect.stringMatching(/cycle 0 → 1 → 0:\n.* at http:\/\/localhost\/program.js:11:/),
  ]);
});
