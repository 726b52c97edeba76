import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openPage } from '../../../packages/inprocess/test/support/chromium.js';
import { ccl, RANK, scratch } from './support.js';

const sim = (flags, ...more) => ccl(['sim', ...flags.split(' '), ...more]);
const LAB = { version: 1, Nodes: 2, network: { latency: '10 us', bandwidth: '1 GB/s' } };

test('ccl sim prints a table that says that it is modelled', async () => {
  const { status, lines } = await sim('all_reduce --topology dgx-a100 --nodes 2 -b 8 -e 16G -f 4096');
  expect([status, lines.length]).toEqual([0, 5]);
  expect(lines[0]).toBe('# all_reduce, 16 ranks on 2 × "dgx-a100". These times are modelled, not measured.');
});

test('its figures follow from a topology file, whose nodes a flag overrides', async () => {
  const { lines } = await sim(
    'all_gather --nodes 4 -b 16G --algorithm ring --json --topology',
    scratch({ 'lab.json': LAB })('lab.json'),
  );
  const us = (0.75 * 2 ** 34) / 1000 + 10;
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    {
      op: 'all_gather',
      bytes: 2 ** 34,
      ranks: 4,
      modelled: true,
      us: expect.closeTo(us, -2),
      algbw: expect.closeTo(4 / 3),
      busbw: expect.closeTo(1),
    },
  ]);
});

test('it compares algorithms, and auto is the quickest that gives the one answer', async () => {
  const { lines } = await sim('all_reduce --topology dgx-h100 --nodes 4 -n 8 --sizes 1M --algorithm all,auto --json');
  const rows = lines.map((line) => JSON.parse(line));
  const auto = rows.pop();
  expect(rows.map(({ algorithm }) => algorithm)).toEqual(['direct', 'ring', 'tree', 'butterfly', 'hierarchical']);
  expect(auto.us).toBe(Math.min(...rows.toSpliced(1, 1).map(({ us }) => us)));
});

test.each([
  ['all_reduce', '--topology'],
  ['all_reduce --topology dgx-b9', 'must be one of dgx-a100, dgx-h100, pcie, ethernet'],
  ['all_reduce --topology missing.json', 'missing.json: ENOENT'],
  ['all_reduce --topology pcie --nodes 1 -n 9', '9 ranks do not fit'],
  ['gather --topology pcie --algorithm ring', 'algorithm must be one of auto, direct, tree'],
  ['all_reduce --topology pcie -e 8 --html /dev/null/page.html', 'cannot write the page'],
])('ccl sim %s fails with its cause', async (flags, cause) => {
  const { status, stderr } = await sim(flags);
  expect([status, stderr]).toEqual([1, expect.stringContaining(cause)]);
  expect(stderr).not.toContain('    at ');
});

test('the page loads nothing, draws every lane and pair, and shows a name as text', async (context) => {
  const name = '<img src=x onerror="document.title=1">';
  const file = scratch({ 'lab.json': { ...LAB, name } });
  await sim(
    'all_to_all --nodes 4 --algorithm direct -b 1M -e 4M --topology',
    file('lab.json'),
    '--html',
    file('page.html'),
  );
  const { page, problems } = await openPage(context, (path) =>
    path === '/' ? readFileSync(file('page.html'), 'utf8') : undefined,
  );
  expect(await page.textContent('h1')).toContain(JSON.stringify(name));
  const cells = page.locator('[aria-label=cell] rect');
  expect((await cells.allTextContents()).sort()).toEqual(
    [0, 1, 2, 3].flatMap((from) =>
      [0, 1, 2, 3].filter((to) => to !== from).map((to) => `rank ${from} to rank ${to}: 1 MiB`),
    ),
  );
  expect(await page.locator('text', { hasText: /^rank \d, lane \d$/ }).count()).toBe(4 * 2);
  expect((await page.locator('[aria-label=bar] rect').first().boundingBox()).width).toBeGreaterThan(100);
  expect([await page.locator('tr').count(), problems]).toEqual([4, []]);
});

test("CCL_TRACE gives one file for all of a job's processes, also when one dies in a call", async () => {
  const file = scratch();
  await ccl(['run', '-n', '3', RANK, 'exit'], { env: { CCL_TRACE: file('trace.json') } });
  expect(readdirSync(file())).toEqual(['trace.json']);
  const { traceEvents, otherData } = JSON.parse(readFileSync(file('trace.json'), 'utf8'));
  const slices = traceEvents
    .filter(({ ph }) => ph === 'X')
    .map(({ pid, name, args, dur }) => [pid, name, args.state, dur > 0]);
  expect([otherData.clock, slices]).toEqual(['measured', [0, 2].map((rank) => [rank, 'barrier()', 'failed', true])]);
});

test('a topology that never ends is refused at its limit', async () => {
  const { status, stderr } = await ccl(['sim', 'all_reduce', '--topology', '/dev/zero']);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/\/dev\/zero: .*\d+ characters/)]);
});

describe('on links of 1 GB/s', () => {
  const usOf = async (flags) => {
    const { lines } = await sim(`${flags} --json --topology`, scratch({ 'lab.json': LAB })('lab.json'));
    return JSON.parse(lines[0]).us;
  };
  const about = (us) => expect.closeTo(us, -3);

  test.each([
    ['sendrecv --nodes 4 --sizes 64M', 2 ** 26],
    ['scan --sizes 64M', 2 ** 26],
    ['all_to_all_v --nodes 4 --skew 0 --sizes 64M', 0.75 * 2 ** 26],
    ['all_to_all_v --nodes 4 --skew 100 --sizes 64M', 3 * 2 ** 26],
  ])('%s takes as long as its busiest port', async (flags, bytes) => {
    expect(await usOf(flags)).toEqual(about(bytes / 1000));
  });

  test('a ring of bf16 takes longer for ccl, whose partial sums are f32, and the title says whose time it is', async () => {
    const flags = 'all_reduce --nodes 4 -d bf16 --algorithm ring --sizes 64M';
    expect(await usOf(`${flags} --library nccl`)).toEqual(about((1.5 * 2 ** 26) / 1000));
    expect(await usOf(flags)).toEqual(about((2 * 2 ** 26) / 1000));
    for (const [more, whose] of [
      ['', 'ccl'],
      [' --library NCCL', 'NCCL'],
    ])
      expect((await sim(`${flags}${more} --topology dgx-a100`)).lines[0]).toContain(`They are those of ${whose},`);
  });
});
