import { openSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { freePort } from '../../../packages/tcp-backend/test/support/processes.js';
import { CCL, ccl, lineOf, path, SOON, scratch, start, stateOf } from './support.js';

const PLAIN = path('programs/plain.js');
const pidsIn = (text) => [...text.matchAll(/pid (\d+)/g)].map(([, pid]) => Number(pid));

async function started(job, count) {
  await expect.poll(() => pidsIn(job.stdout), SOON).toHaveLength(count);
  return pidsIn(job.stdout);
}

describe('output', () => {
  test.each([
    ['exits', 3],
    ['throws', 1],
  ])('of a rank that %s at once arrives whole, and in order', async (how, status) => {
    const job = await ccl(['run', '-n', '2', '--keep-going', PLAIN, 'lines', how]);
    for (const rank of [0, 1]) {
      const own = job.lines.filter((line) => line.startsWith(`[${rank}]`));
      expect([own.length, own.every((line, at) => line === `[${rank}] line ${at} of rank ${rank}`)]).toEqual([
        200_000,
        true,
      ]);
    }
    expect([job.status, job.stderr.includes('[1] Error: the cause')]).toEqual([status, how === 'throws']);
  });

  test.each([
    [[], '[0] '],
    [['--no-prefix'], ''],
  ])('is shown before its line ends, byte for byte, given %j', async (flags, prefix) => {
    const job = start(['run', '-n', '1', ...flags, PLAIN, 'pieces']);
    let expected = prefix;
    for (const piece of ['loading...', '\r10%\r50%', 'c\xe9\xff\r\n']) {
      expected += piece;
      await expect.poll(() => job.stdout, SOON).toBe(expected);
      job.child.stdin.write('next');
    }
    expect([await job.ended, job.stdout]).toEqual([0, expected]);
  });

  test('that nobody reads makes the ranks wait', async () => {
    const progress = scratch()('progress');
    const job = start(['run', '-n', '1', PLAIN, 'flood', progress]);
    job.child.stdout.removeAllListeners('data');
    await expect.poll(() => job.child.stdout.pause().readableLength, SOON).toBeGreaterThan(0);
    await sleep(1000);
    const written = () => (readdirSync(progress.replace(/progress$/, '')).length ? Number(readFileSync(progress)) : 0);
    expect(written()).toBeLessThan(5);
    let bytes = 0;
    job.child.stdout.on('data', ({ length }) => (bytes += length)).resume();
    expect([await job.ended, bytes]).toEqual([0, 400_000 * 1004]);
  });

  test('to a full disk is a failure that names the cause, and ends the ranks', async () => {
    const job = start(['run', '-n', '2', PLAIN, 'signals'], { stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'] });
    expect([await job.ended, job.stderr]).toEqual([
      1,
      expect.stringMatching(/^ccl: cannot write to standard output: .*no space/),
    ]);
  });

  test('to a reader that has gone ends the job in silence', async () => {
    const job = start(['-c', `"${CCL}" run -n 2 "${PLAIN}" lines | head -1; echo \${PIPESTATUS[0]}`], {
      command: 'bash',
    });
    expect([await job.ended, job.stdout, job.stderr]).toEqual([
      0,
      expect.stringMatching(/^\[\d\] line 0 .*\n141\n$/),
      '',
    ]);
  });

  test('is copied to a file for each rank', async () => {
    const logs = scratch();
    const { lines } = await ccl(['run', '-n', '2', '--log-dir', logs('new/logs'), PLAIN, 'node']);
    for (const rank of [0, 1])
      expect(
        readFileSync(logs(`new/logs/rank-${rank}.log`), 'utf8')
          .trim()
          .split('\n')
          .sort(),
      ).toEqual([`error of rank ${rank}`, lines[0].slice(4)]);
  });

  test('that cannot be logged is a failure that names the file', async () => {
    const logs = scratch();
    symlinkSync('/dev/full', logs('rank-1.log'));
    expect(await ccl(['run', '-n', '2', '--log-dir', logs(), PLAIN, 'signals'])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/cannot write the log .*rank-1.log: .*no space/),
    });
  });
});

test('rank 0 reads the input, and the others find none', async () => {
  const job = start(['run', '-n', '2', PLAIN, 'input']);
  job.child.stdin.end(Buffer.alloc(1e6));
  expect([await job.ended, job.stdout.split('\n').sort()]).toEqual([0, ['', '[0] 1000000', '[1] 0']]);
});

describe('signals', () => {
  test('reach each rank once, whether they are for the launcher or, as from a terminal, for its group', async () => {
    const job = start(['run', '-n', '2', PLAIN, 'signals'], { detached: true });
    await started(job, 2);
    for (const [target, name] of [
      [job.child.pid, 'SIGUSR1'],
      [-job.child.pid, 'SIGINT'],
    ]) {
      process.kill(target, name);
      await expect.poll(() => job.stdout.split(`heard ${name}`).length, SOON).toBe(3);
    }
    job.child.kill('SIGUSR2');
    expect([await job.ended, job.stdout.match(/all .*/g), job.stderr]).toEqual([
      0,
      new Array(2).fill('all SIGUSR1,SIGINT'),
      '',
    ]);
  });

  test('suspend and resume the whole job', async () => {
    const job = start(['run', '-n', '2', PLAIN, 'signals']);
    const pids = [job.child.pid, ...(await started(job, 2))];
    job.child.kill('SIGTSTP');
    await expect.poll(() => pids.map(stateOf).join(''), SOON).toBe('TTT');
    job.child.kill('SIGCONT');
    await expect.poll(() => pids.map(stateOf).join(''), SOON).toBe('SSS');
  });
});

describe('nothing outlives the job', () => {
  test.each([
    ['its launcher is killed', []],
    ['its ranks fail', ['7']],
    ['its ranks succeed', ['0']],
  ])('when %s', async (_, status) => {
    const temporary = scratch()();
    const job = start(['run', '-n', '2', PLAIN, 'parent', ...status], { env: { TMPDIR: temporary } });
    const pids = await started(job, 4);
    if (status.length === 0) job.child.kill('SIGKILL');
    expect(await job.ended).toBe(status.length > 0 ? Number(status) : 'SIGKILL');
    await expect.poll(() => [...pids.filter(stateOf), ...readdirSync(temporary)], SOON).toEqual([]);
  });
});

describe('Node', () => {
  const settings = async (flags, ranks = 2) =>
    (await ccl(['run', '-n', `${ranks}`, ...flags, PLAIN, 'node'])).lines
      .sort()
      .map((line) => JSON.parse(line.slice(4)));

  test('takes options as a shell would split them, and shows a rank no others', async () => {
    const expected = { options: ['--expose-gc', '--title=a $b'], title: 'a $b', gc: 'function' };
    expect(await settings(['--node-options', ` --expose-gc  --title='a $b'`])).toEqual([expected, expected]);
  });

  test('gives each rank an inspector on the port plus its rank', async () => {
    const port = await freePort();
    await freePort();
    const ports = (await settings([`--inspect=${port}`])).map(({ url }) => Number(new URL(url).port));
    expect(ports).toEqual([port, port + 1]);
  });

  test('takes the word after --inspect for the script', async () => {
    const { lines } = await ccl([
      'run',
      '-n',
      '1',
      '--node-options=--inspect-publish-uid=http',
      '--inspect',
      PLAIN,
      'node',
      '--inspect',
    ]);
    expect(JSON.parse(lines[0].slice(4)).options).toContain('--inspect=9229');
  });

  test('runs TypeScript with its imports, and an error has its lines', async () => {
    const [main, weigh] = ['main', 'weigh'].map((name) => path(`programs/typed/${name}.ts`));
    const { status, lines, stderr } = await ccl(['run', '-n', '2', main, 'throws']);
    expect([status, lines.sort()]).toEqual([1, ['[0] 14', '[1] 14']]);
    expect(stderr).toContain(`weigh.ts:${lineOf(weigh, 'throw')}:`);
  });

  test.each([
    [['--node-options', '"--open'], 'a quote that is not closed'],
    [['--node-options', 'expose-gc'], 'must be options of Node'],
    [['--inspect=65535'], 'needs ports past 65535'],
    [['--log-dir', '/dev/null/logs'], 'cannot write the log /dev/null/logs/rank-0.log'],
    [['--record', '/dev/null/records'], 'cannot keep records in /dev/null/records'],
  ])('%j is refused', async (flags, cause) => {
    expect(await ccl(['run', '-n', '2', ...flags, PLAIN, 'node'])).toMatchObject({
      status: 1,
      lines: [],
      stderr: expect.stringContaining(cause),
    });
  });
});

test.each([
  [['bench', 'barrier', '-n', '3'], /already one of the 2 that torchrun has started.*--iters/],
  [['tune', '-n', '3'], /already one of the 2/],
  [['doctor', '-n', '3'], /already one of the 2/],
])('%j under another launcher is refused', async (args, cause) => {
  expect(await ccl(args, { env: { RANK: '1', WORLD_SIZE: '2' } })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(cause),
  });
});
