import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { conformance } from '@ccl/testkit';
import { build } from 'tsup';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ISOLATED, openPage } from '../../inprocess/test/support/chromium.js';
import { allHere, programUrl } from './support.js';

const outDir = mkdtempSync(join(tmpdir(), 'ccl-web-'));
afterAll(() => rmSync(outDir, { recursive: true }));

// Each bundle has a copy of core, as does the worker of runThreads.
beforeAll(() => {
  const entry = ['web-page', 'web-worker', 'sundry', 'heal', 'no-default'].map((name) =>
    fileURLToPath(programUrl(name)),
  );
  const outExtension = () => ({ js: '.js' });
  const bundling = { format: 'esm', platform: 'browser', target: 'es2022', noExternal: [/./], splitting: false };
  return build({ entry, outDir, outExtension, ...bundling, config: false, silent: true });
}, 60_000);

async function inPage(context, name, argument, headers = ISOLATED) {
  const html = '<script type="module" src="/web-page.js"></script>';
  const serve = (path) =>
    path === '/' ? html : path === '/broken.js' ? 'export default (' : readFileSync(join(outDir, path), 'utf8');
  const { page, problems } = await openPage(context, serve, headers);
  const result = await page.evaluate(([name, argument]) => cases[name](argument), [name, argument]);
  expect(problems).toEqual([]);
  return result;
}

const survivor = (cause) => ({
  isCcl: true,
  code: 'PEER_LOST',
  ranks: [1],
  message: expect.stringContaining(cause),
  agreed: true,
  sum: 2,
});

test.for([2, 5])(
  'the whole suite passes on %i threads, of which the page is one',
  { timeout: 300_000 },
  async (ranks, context) => {
    const ran = conformance({ backend: allHere({ ranks }), ranks }).length;
    expect(await inPage(context, 'suite', ranks)).toEqual(new Array(ranks).fill({ ran, failures: [] }));
  },
);

test('a worker that is terminated is lost, though nobody reports it', async (context) => {
  expect(await inPage(context, 'terminate')).toEqual(new Array(2).fill(survivor('was terminated')));
});

test('runThreads runs a bundled program, whose ops are from its own copy of core', async (context) => {
  expect(await inPage(context, 'runThreads', ['sundry.js', { name: 'custom' }])).toEqual([123, 123, 123]);
});

test.for([
  ['throws', 'out of cheese', 'RangeError'],
  ['throws from a timer', 'out of cheese', 'RangeError'],
  ['leaves a rejection unhandled', 'out of cheese', 'RangeError'],
  ['exits', 'closed itself', 'CclError'],
])('the others survive a rank of runThreads that %s', async ([how, cause, name], context) => {
  expect(await inPage(context, 'runThreads', ['/sundry.js', { name: 'death', how, survives: true }])).toMatchObject([
    survivor(cause),
    { name, message: expect.stringContaining(cause) },
    survivor(cause),
  ]);
});

test('with restart, ranks are replaced', async (context) => {
  const outcomes = await inPage(context, 'runThreads', ['/heal.js', { size: 3, victims: [0, 3], throws: true }, 2]);
  const [lost, finished] = [{ message: 'out of cheese' }, [[1, 2, 4], [7]]];
  expect(outcomes).toMatchObject([lost, finished, finished, lost, finished]);
});

test.for([
  ['/broken.js', { name: 'SyntaxError' }],
  ['/no-default.js', { code: 'INVALID_ARGUMENT' }],
])('runThreads rejects if %s does not load', async ([program, error], context) => {
  expect(await inPage(context, 'runThreads', [program])).toMatchObject(error);
});

test('runThreads rejects if the page may not start its workers', async (context) => {
  const headers = { ...ISOLATED, 'Content-Security-Policy': "worker-src 'self'" };
  expect((await inPage(context, 'runThreads', ['/sundry.js'], headers)).message).toContain('must allow blob: workers');
});

test('a page that is not isolated is told the headers to set', async (context) => {
  const { code, message } = await inPage(context, 'runThreads', ['/sundry.js'], {});
  expect(code).toBe('UNAVAILABLE');
  for (const [name, value] of Object.entries(ISOLATED)) expect(message).toContain(`${name}: ${value}`);
});
