import { readFileSync, writeFileSync } from 'node:fs';
import { model, parseTopology } from '@ccl/inprocess';
import { describe, expect, test } from 'vitest';
import { runsIn } from '../src/fit/log.js';
import { ccl, scratch } from './support.js';

/** A made-up machine with three protocols, of which the second comes with a step. */
function usOf(bytes) {
  if (bytes < 2 ** 16) return 9 + bytes / 40_000;
  return Math.min(22 + bytes / 90_000, 60 + bytes / 200_000);
}

const SIZES = Array.from({ length: 28 }, (_, at) => 2 ** (at + 3));
const EVERY_OTHER = SIZES.filter((_, at) => at % 2 === 0);

function figuresOf(bytes, check) {
  const us = usOf(bytes);
  const algbw = (bytes / us / 1000).toFixed(2);
  return `${us.toFixed(2)}  ${algbw}  ${algbw}  ${check}`;
}

const COLUMNS = {
  new: ['redop    root     time   algbw   busbw #wrong', 'sum      -1', '0'],
  old: ['redop     time   algbw   busbw  error', 'sum', '2e-07'],
  bare: ['time   algbw   busbw  error', '', 'N/A'],
};

function logOf({ columns = 'new', sizes = EVERY_OTHER, hosts = ['a', 'a'], program = 'all_reduce' } = {}) {
  const [head, cells, check] = COLUMNS[columns];
  return [
    ...(program ? [`# Collective test starting: ${program}_perf`] : []),
    '# nThread 1 nGpus 1 minBytes 8 maxBytes 1073741824 step: 4(factor) warmup iters: 5 iters: 20 validation: 1',
    ...hosts.map((host, rank) => `#  Rank  ${rank} Group  0 Pid  41${rank} on  ${host} device  ${rank} [0x07] A GPU`),
    `#       size         count      type   ${head}`,
    ...sizes.map(
      (bytes) => `  ${bytes}  ${bytes / 4}  float  ${cells}  ${figuresOf(bytes, check)}  ${figuresOf(bytes, check)}`,
    ),
    '# Avg bus bandwidth    : 40.1',
    '',
  ].join('\n');
}

const read = (text) => runsIn(Buffer.from(text));
const INFO = 'a:410:410 [0] NCCL INFO Channel 00/02 : 0 1';

describe('a log', () => {
  const clean = read(logOf());

  test('gives its job and its rows', () => {
    expect(clean).toMatchObject([{ operation: 'all_reduce', ranks: 2, nodes: 1 }]);
    expect(clean[0].rows.map(({ bytes, us }) => [bytes, us])).toEqual(
      EVERY_OTHER.map((bytes) => [bytes, Number(usOf(bytes).toFixed(2))]),
    );
  });

  test.each([
    ['the old columns', logOf({ columns: 'old' })],
    ['no redop or root', logOf({ columns: 'bare' })],
    ['CRLF', logOf().replaceAll('\n', '\r\n')],
    ["mpirun's prefixes", logOf().replace(/^(?=.)/gm, '[1,0]<stdout>:')],
    ["srun's prefixes", logOf().replace(/^(?=.)/gm, ' 0: ')],
    ['timestamps', logOf().replace(/^(?=.)/gm, '2025-03-04T10:11:12.123Z ')],
    ["NCCL's lines between the rows", logOf().replaceAll('\n', `\n${INFO}\n`)],
    ["one of NCCL's lines in the middle of a row", logOf().replace('sum      -1', `sum      -1${INFO}\n`)],
    [
      'a last row that was cut short',
      `${logOf().replace(/# Avg.*\n/, '')}  4294967296  1073741824  float  sum  -1  21`,
    ],
  ])('may have %s', (_, text) => {
    expect(read(text)).toEqual(clean);
  });

  test('may have several runs', () => {
    const runs = read(logOf() + logOf({ program: 'alltoall', hosts: [...'aabb'] }));
    expect(runs).toMatchObject([clean[0], { operation: 'alltoall', ranks: 4, nodes: 2 }]);
  });
});

async function fit(text, ...flags) {
  const at = scratch();
  writeFileSync(at('log'), text);
  const outcome = await ccl(['sim', '--fit', at('log'), '--out', at('out.json'), ...flags]);
  return { ...outcome, topology: () => parseTopology(readFileSync(at('out.json'), 'utf8')) };
}

test.each([
  ['nothing', 0, []],
  ['a preset', 1, ['--topology', 'dgx-a100']],
])('fitted from %s on every other size, a topology predicts the rest', async (_, parity, flags) => {
  const sizes = SIZES.filter((_, at) => at % 2 === parity);
  const { status, lines, topology } = await fit(logOf({ sizes }), ...flags);
  expect([status, lines.length]).toEqual([0, sizes.length + 3]);
  expect(lines[1]).toMatch(/measured.*modelled.*error/);
  const cluster = model({ topology: topology(), ranks: 2 });
  const errors = SIZES.filter((bytes) => !sizes.includes(bytes))
    .map((bytes) => Math.abs(cluster.predict('allReduce', { count: bytes / 4 }).us / usOf(bytes) - 1))
    .sort((a, b) => a - b);
  expect(errors[errors.length >> 1]).toBeLessThan(0.03);
  expect(errors.at(-1)).toBeLessThan(0.15);
});

test('flags say what a log does not', async () => {
  const bare = logOf({ program: '', hosts: [] });
  expect((await fit(bare)).stderr).toMatch(/the operation \(--operation\).*\(--ranks\).*\(--nodes\)/);
  const { status, topology } = await fit(bare, ...'--operation all_gather -n 2 --nodes 2'.split(' '));
  expect([status, Object.keys(topology().network)]).toEqual([0, expect.arrayContaining(['latency', 'bandwidth'])]);
});

test.each([
  ['no table', 'Segmentation fault\n', 'has no table'],
  ['two sizes', logOf({ sizes: [8, 2 ** 30] }), 'too few sizes: 2'],
  ['only small sizes', logOf({ sizes: [8, 32, 128, 512] }), "too few large sizes to fix the fabric's bandwidth"],
])('a log with %s gets a message that says so', async (_, text, cause) => {
  const { status, stderr } = await fit(text);
  expect([status, stderr]).toEqual([1, expect.stringContaining(cause)]);
});

test('what ccl bench prints needs no flags', async () => {
  const { lines } = await ccl('bench all_reduce -n 2 --transport tcp --sizes 8,1K,64K,4M'.split(' '));
  const fitted = await fit(lines.join('\n'));
  expect([fitted.status, fitted.lines[0]]).toEqual([0, '# all_reduce of f32, 2 ranks on 1 node, by ccl']);
});
