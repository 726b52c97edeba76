import { describe, expect, test } from 'vitest';
import { parseSize } from '../src/arguments.js';
import { ccl, path, RANK } from './support.js';

describe('ccl run', () => {
  test("prefixes each rank's lines, and passes the script's arguments as they are", async () => {
    const { status, lines, stderr } = await ccl(['run', '-n', '3', RANK, 'sum', '-n', 'a $b']);
    expect([status, lines.sort()]).toEqual([0, [0, 1, 2].map((rank) => `[${rank}] sum 6 ["-n","a $b"]`)]);
    expect(stderr).toContain('[2] no line end\n');
  });

  test('returns the status of the rank that failed first', async () => {
    expect(await ccl(['run', '-n', '3', RANK, 'exit'])).toMatchObject({
      status: 7,
      stderr: expect.stringContaining('ccl: rank 1 exited with status 7'),
    });
  });

  test('ends the ranks that outstay a failure', async () => {
    expect(await ccl(['run', '-n', '2', RANK, 'hang'])).toMatchObject({
      status: 137,
      stderr: expect.stringContaining('rank 1 was ended by SIGKILL'),
    });
  });

  test('with --keep-going, lets survivors live, and fails only if none succeeds', async () => {
    expect(await ccl(['run', '-n', '2', '--keep-going', RANK, 'outlive'])).toEqual({
      status: 0,
      lines: ['[0] alive'],
      stderr: 'ccl: rank 1 exited with status 7\n',
    });
    expect((await ccl(['run', '-n', '2', '--keep-going', RANK, 'exit'])).status).toBe(7);
  });

  test('passes a signal on to every rank', async () => {
    const onOutput = (text, child) => text.includes('ready') && child.kill('SIGINT');
    const { status, lines } = await ccl(['run', '-n', '2', RANK, 'signal'], { onOutput });
    expect([status, lines.sort()]).toEqual([130, ['[0] interrupted', '[0] ready', '[1] interrupted']]);
  });

  test('has no port race among 20 jobs started at once', async () => {
    const jobs = await Promise.all(Array.from({ length: 20 }, () => ccl(['run', '-n', '2', RANK, 'sum'])));
    expect(jobs.map(({ status, lines }) => [status, lines.length])).toEqual(new Array(20).fill([0, 2]));
  });

  test.each([
    [['run', RANK], '--ranks'],
    [['run', '-n', '0', RANK], 'whole number of 1 or more'],
    [['run', '-n', '5000', RANK], 'from 1 to 4096'],
    [['run', '-n', '2', 'missing.js'], 'Cannot find module'],
  ])('%j fails with its cause', async (args, cause) => {
    expect(await ccl(args)).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
  });
});

describe('ccl bench', () => {
  const rowsOf = async (args, options) => {
    const { status, lines } = await ccl(['bench', ...args.split(' '), '--json'], options);
    return { status, rows: lines.map((line) => JSON.parse(line)) };
  };

  test('sweeps sizes, and derives its bandwidths as nccl-tests does', async () => {
    const { status, rows } = await rowsOf('all_reduce -n 3 -b 16 -e 64K -f 64');
    expect([status, rows.map(({ op, bytes, ranks, wrong }) => [op, bytes, ranks, wrong])]).toEqual([
      0,
      [16, 1024, 65_536].map((bytes) => ['all_reduce', bytes, 3, 0]),
    ]);
    for (const { bytes, us, algbw, busbw } of rows)
      expect([algbw, busbw]).toEqual([expect.closeTo(bytes / us / 1000, 9), expect.closeTo((algbw * 4) / 3, 9)]);
  });

  test.each([
    'all_gather',
    'reduce_scatter -d bf16 -o avg',
    'broadcast -r 1',
    'reduce -d c64 -o prod',
    'gather',
    'scatter',
    'AllToAll --prepared --rewrite',
  ])('%s is right on the simulator', async (args) => {
    expect(await rowsOf(`${args} --backend simulator -n 3 --sizes 12k`)).toMatchObject({
      status: 0,
      rows: [{ bytes: 12_288, wrong: 0 }],
    });
  });

  test('counts wrong elements, and fails', async () => {
    const env = { NODE_OPTIONS: `--import=${path('programs/corrupt.js')}` };
    expect(await rowsOf('all_reduce -n 2 --engine portable --sizes 4k', { env })).toMatchObject({
      status: 1,
      rows: [{ wrong: 4 }],
    });
  });
});

test('sizes are read as people write them', () => {
  expect(
    ['64M', '64m', '64MB', '64MiB', ' 64 mib ', '65536K', '0.0625G', '67108864', '67108864B'].map(parseSize),
  ).toEqual(new Array(9).fill(2 ** 26));
  for (const text of ['', 'M', '1.5', '-1', '1,024', '64X'])
    expect(() => parseSize(text)).toThrow('whole number of bytes');
});
