import { execSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { run } from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import { chromium } from 'playwright-core';
import { preview } from 'vite';
import { expect, test } from 'vitest';
import { needs } from '../../../packages/tcp-backend/test/support/needs.js';
import { ripple, WIDTH } from '../src/tank.js';

async function lastFrame(ranks) {
  const orders = [[300, 135], ...new Array(6).fill('calm'), 'stop'];
  const frames = [];
  const viewer = { next: async () => orders.shift(), show: (frame) => frames.push(frame) };
  await run(simulator({ ranks }), (comm) => ripple(comm, comm.rank === 0 ? viewer : undefined));
  return frames.at(-1).heights;
}

test('the water is the same on any number of ranks, and a drop spreads across their bands', async () => {
  const alone = await lastFrame(1);
  expect([alone[120 * WIDTH + 300] !== 0, alone[60 * WIDTH + 300]]).toEqual([true, 0]);
  for (const ranks of [2, 7])
    expect((await lastFrame(ranks)).every((height, cell) => height === alone[cell])).toBe(true);
});

test('the page, as it is built and served, draws waves and outlives a worker', async (context) => {
  needs(context, 'Chromium', 'command -v chromium');
  const [root, configFile] = ['../src', '../vite.config.ts'].map((path) =>
    fileURLToPath(new URL(path, import.meta.url)),
  );
  const server = await preview({ root, configFile, preview: { host: '127.0.0.1', port: 0 } });
  context.onTestFinished(() => server.close());
  const browser = await chromium.launch({ executablePath: `${execSync('command -v chromium')}`.trim() });
  context.onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);
  const status = () => page.textContent('output');
  await expect.poll(status, { timeout: 60_000 }).toMatch(/^Threads: \d\. Energy: [1-9]\d\d/);
  const colours = () =>
    new Set(new Uint32Array(document.querySelector('canvas').getContext('2d').getImageData(0, 0, 480, 270).data.buffer))
      .size;
  expect(await page.evaluate(colours)).toBeGreaterThan(100);
  const threads = Number(/\d/.exec(await status()));
  await page.click('button');
  await expect.poll(status, { timeout: 60_000 }).toMatch(new RegExp(`^Threads: ${threads - 1}\\. Energy: [1-9]`));
});
