import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openPage } from '../../../packages/inprocess/test/support/chromium.js';
import { ccl, path, scratch } from './support.js';

const bench = (args, options) => ccl(['bench', ...args.split(' ')], options);

async function rowsOf(args, options) {
  const { status, lines } = await bench(`${args} --json`, options);
  return { status, rows: lines.map((line) => JSON.parse(line)) };
}

test('sweeps sizes, and derives its bandwidths as nccl-tests does', async () => {
  const { status, rows } = await rowsOf('all_reduce -n 3 -b 16 -e 64K -f 64');
  expect([status, rows.map(({ op, bytes, ranks, wrong }) => [op, bytes, ranks, wrong])]).toEqual([
    0,
    [16, 1024, 65_536].map((bytes) => ['all_reduce', bytes, 3, 0]),
  ]);
  for (const { bytes, us, algbw, busbw } of rows)
    expect([algbw, busbw]).toEqual([expect.closeTo(bytes / us / 1000, 9), expect.closeTo((algbw * 4) / 3, 9)]);
});

test("takes nccl-tests' flags, and prints its columns", async () => {
  const { status, lines } = await bench('reduce -n 2 -b 1k -e 3k -i 1k -w 1 --iters 2 -c 2 -o max -d f64 -r 1');
  const figures = [...new Array(3).fill(expect.stringMatching(/^[\d.]+$/)), '0'];
  expect([status, lines.filter((line) => !line.startsWith('#')).map((line) => line.trim().split(/\s+/))]).toEqual([
    0,
    [1024, 2048, 3072].map((size) => [`${size}`, `${size / 8}`, 'f64', 'max', '1', ...figures, ...figures, 'direct']),
  ]);
  expect(lines[2]).toMatch(/size +count +type +redop +root( +time +algbw +busbw +#wrong){2}/);
});

test.each([
  'all_gather',
  'reduce_scatter -d bf16 -o avg',
  'broadcast -r 1',
  'reduce -d c64 -o prod',
  'gather',
  'scatter',
  'AllToAll --prepared --rewrite',
  'all_to_all_v',
  'all_to_all_vc --prepared',
  'all_gather_v',
  'gather_v',
  'scatter_v',
  'reduce_scatter_v',
  'sendrecv',
  'ping_pong',
  'put',
  'get',
])('%s is right on the simulator', async (args) => {
  expect(await rowsOf(`${args} --backend simulator -n 3 --sizes 12k --iters 2`)).toMatchObject({
    status: 0,
    rows: [{ bytes: 12_288, wrong: 0 }],
  });
});

test('--algorithm all runs those that apply, and says why the others do not', async () => {
  const { status, lines, stderr } = await bench('gather -n 2 --sizes 1k --iters 1 --algorithm all --json');
  expect([status, lines.map((line) => JSON.parse(line).algorithm)]).toEqual([0, ['direct', 'tree']]);
  expect(stderr).toContain('ring does not apply: it has no plan for gather');
});

test('counts wrong elements, and fails', async () => {
  const env = { NODE_OPTIONS: `--import=${path('programs/corrupt.js')}` };
  // One on each of two ranks, in the checks before and after the timing.
  expect(await rowsOf('all_reduce -n 2 --engine portable --sizes 4k --iters 1', { env })).toMatchObject({
    status: 1,
    rows: [{ wrong: 8, inPlace: { wrong: 4 } }],
  });
});

test('the page loads nothing, and plots each algorithm twice', async (context) => {
  const file = scratch()('page.html');
  await bench(`gather -n 2 --sizes 8,1k,64k --iters 2 --algorithm all --html ${file}`);
  const { page, problems } = await openPage(context, (path) => (path === '/' ? readFileSync(file, 'utf8') : undefined));
  const lines = await page.locator('[aria-label=line] path[d^=M]').all();
  const widths = await Promise.all(lines.map(async (line) => (await line.boundingBox())?.width ?? 0));
  expect([widths.filter((width) => width > 300).length, await page.locator('tr').count(), problems]).toEqual([
    4,
    7,
    [],
  ]);
});
