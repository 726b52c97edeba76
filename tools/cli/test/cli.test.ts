import { describe, expect, test } from 'vitest';
import { parseSize } from '../src/arguments.js';
import { placeRanks } from '../src/placement.js';
import { ccl, RANK } from './support.js';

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

describe('--bind', () => {
  // Two nodes of two cores, each with two threads.
  const nodes = [
    [
      [0, 4],
      [1, 5],
    ],
    [
      [2, 6],
      [3, 7],
    ],
  ];

  test.each([
    [
      2,
      [
        [0, 4, 1, 5],
        [2, 6, 3, 7],
      ],
    ],
    [
      4,
      [
        [0, 4],
        [1, 5],
        [2, 6],
        [3, 7],
      ],
    ],
    [8, [[0], [4], [1], [5], [2], [6], [3], [7]]],
  ])('divides the cores among %i ranks', (ranks, cpus) => expect(placeRanks(nodes, ranks)).toEqual(cpus));

  test('keeps each rank on one node, however many there are', () => {
    for (let ranks = 1; ranks < 20; ranks++) {
      const homes = placeRanks(nodes, ranks).map((cpus) => new Set(cpus.map((cpu) => cpu & 2)).size);
      expect(homes).toEqual(new Array(ranks).fill(1));
    }
  });
});

test('every command has an example in its help, and ccl has a version', async () => {
  const commands = (await ccl(['--help'])).lines.flatMap((line) => /^ {2}(?!help)([a-z]+) /.exec(line)?.[1] ?? []);
  expect(commands).toEqual(['run', 'status', 'replay', 'bench', 'tune', 'sim', 'doctor', 'build']);
  for (const command of commands)
    expect((await ccl([command, '--help'])).lines.slice(-2)).toEqual([
      'Example:',
      expect.stringContaining(`ccl ${command}`),
    ]);
  expect((await ccl(['--version'])).lines).toEqual([expect.stringMatching(/^\d+\.\d+\.\d+$/)]);
});

test('sizes are read as people write them', () => {
  expect(
    ['64M', '64m', '64MB', '64MiB', ' 64 mib ', '65536K', '0.0625G', '67108864', '67108864B'].map(parseSize),
  ).toEqual(new Array(9).fill(2 ** 26));
  for (const text of ['', 'M', '1.5', '-1', '1,024', '64X'])
    expect(() => parseSize(text)).toThrow('whole number of bytes');
});
