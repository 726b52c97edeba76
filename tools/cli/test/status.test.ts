import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { environmentOf, freePort, LINKS } from '../../../packages/tcp-backend/test/support/processes.js';
import { ccl, lineOf, path, SOON, scratch, start } from './support.js';

const TROUBLED = path('programs/troubled.js');
const at = (name) => `at ${TROUBLED}:${lineOf(TROUBLED, `// ${name}`)}:`;
const plain = (text) => text.replaceAll(/\d[\d.]* m?s\b/g, 'T').replaceAll(/(troubled.js:\d+:)\d+/g, '$1');

/** A job that is the only one in its temporary folder. */
function startJob(ranks, mode, variables = {}) {
  const env = { TMPDIR: scratch()(), ...variables };
  const job = start(['run', '-n', `${ranks}`, TROUBLED, mode], { env });
  const status = (...args) => ccl(['status', ...args], { env });
  const report = async () => plain((await status()).lines.slice(1).join('\n'));
  return Object.assign(job, { env, status, report });
}

/** A collective's peers are narrowed once it has asked them. */
const hangReport = (time) => `  rank 1 is computing without yielding${time}
    last call: send(i8 × 3, to 0, tag 5)
  rank 2 is stopped${time}
    last call: call 1, agree()
  rank 3 is in no call, and its event loop turns${time}
    last call: call 1, agree()
  ranks 0, 5 wait for ranks 1-4 in call 2, barrier(), for T
    ${at('the barrier')}
  rank 4 waits for rank 3 in recv(i8 × 1, from 3, tag 0), for T
    ${at('the receive')}
  The waiting ends at ranks 1-3.`;

describe('ccl status', () => {
  test.each(Object.entries(LINKS))(
    'shows who waits for whom, and the last calls of silent ranks, over %s',
    async (_, link) => {
      await expect.poll(startJob(6, 'hang', environmentOf(link)).report, SOON).toBe(hangReport(', for T'));
    },
  );

  test('finds a cycle, gives JSON, and knows the job by any of its processes', async () => {
    const job = startJob(3, 'cycle');
    await expect.poll(job.report, SOON).toContain('Ranks wait for each other, in the cycle 0 → 1 → 2 → 0.');
    const { pid, pids, groups, cycle } = JSON.parse((await job.status('--json')).lines[0]);
    expect([pid, cycle]).toEqual([job.child.pid, [0, 1, 2, 0]]);
    expect(groups[2]).toMatchObject({
      ranks: [2],
      state: 'waiting',
      waits: [{ peers: [0], forMs: expect.any(Number) }],
    });
    for (const each of [pid, pids[1], process.pid])
      expect((await job.status(`${each}`)).lines[0]).toContain(`job ${pid}, 3 ranks`);
  });

  test('says that a healthy job is making calls', async () => {
    await expect
      .poll(startJob(2, 'healthy').report, SOON)
      .toMatch(/^ {2}ranks 0-1 are making calls that end\n +last call: call \d+, barrier\(\)$/);
  });

  test('asks which job is meant, and says when there is none', async () => {
    const first = startJob(1, 'cycle');
    const second = startJob(1, 'cycle', first.env);
    const list = new RegExp(`you have 2 jobs(?=.*job ${first.child.pid},)(?=.*job ${second.child.pid},)`, 's');
    await expect.poll(async () => (await first.status()).stderr, SOON).toMatch(list);
    expect(await first.status('4194304')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('is no job of yours'),
    });
    expect((await ccl(['status'], { env: { TMPDIR: scratch()() } })).stderr).toContain('you have no running job');
  });

  test('tells another user nothing', async ({ skip }) => {
    skip(process.getuid() !== 0 && !process.env.CI, 'it needs root');
    const job = startJob(2, 'cycle');
    await expect.poll(job.report, SOON).toContain('cycle');
    const [folder] = readdirSync(job.env.TMPDIR).filter((name) => name.startsWith('ccl-job-'));
    expect(statSync(`${job.env.TMPDIR}/${folder}`).mode & 0o777).toBe(0o700);
    chmodSync(job.env.TMPDIR, 0o777);
    // The checkout may be closed to other users, so the command changes its user once it has been loaded.
    const script = `const { readdirSync } = (fs = require('node:fs'));
      fs.readdirSync = (...args) => (args[0] === process.env.TMPDIR && process.setuid(65534), readdirSync(...args));
      require('node:module').syncBuiltinESMExports();
      import(${JSON.stringify(path('../dist/main.js'))});`;
    const other = start(['-e', script, 'status', `${job.child.pid}`], { command: process.execPath, env: job.env });
    expect([await other.ended, other.stdout, other.stderr]).toEqual([
      1,
      '',
      expect.stringContaining('is no job of yours'),
    ]);
  });
});

describe('a stall', () => {
  const reportsIn = (text) =>
    plain(Buffer.from(text, 'latin1').toString())
      .split(/^.*\(CCL_STALL_MS\).*\n/m)
      .slice(1);

  test('is reported by itself, in the same words, where ccl has not started the job', async () => {
    const env = { CCL_WORLD_SIZE: 6, CCL_ADDRESS: `127.0.0.1:${await freePort()}`, CCL_STALL_MS: ' 2500 ' };
    const ranks = [0, 1, 2, 3, 4, 5].map((rank) =>
      start([TROUBLED, 'hang'], { command: process.execPath, env: { ...env, CCL_RANK: rank } }),
    );
    await expect.poll(() => ranks.flatMap(({ stderr }) => reportsIn(stderr)), SOON).toEqual([`${hangReport('')}\n`]);
  });

  test.each([
    ['400', 2],
    ['0', 0],
  ])(
    'is reported once, however many ranks wait and whenever they come, with CCL_STALL_MS=%s',
    async (CCL_STALL_MS, count) => {
      const { status, stderr } = await ccl(['run', '-n', '4', TROUBLED, 'late'], { env: { CCL_STALL_MS } });
      expect([status, reportsIn(stderr).length]).toEqual([0, count]);
    },
  );

  test('has a setting that is checked', async () => {
    expect((await ccl(['run', '-n', '1', TROUBLED, 'cycle'], { env: { CCL_STALL_MS: '60s' } })).stderr).toContain(
      'CCL_STALL_MS must be a whole number of milliseconds, or 0 for never, not "60s"',
    );
  });
});

describe.each(Object.entries(LINKS))("over %s, an error names the program's lines", (_, link) => {
  const messages = async (ranks, mode, env) => {
    const { lines } = await ccl(['run', '-n', `${ranks}`, '--no-prefix', TROUBLED, mode], {
      env: { ...environmentOf(link), ...env },
    });
    return lines.sort().map((line) => plain(JSON.parse(line)[1].message));
  };

  test('of a mismatch', async () => {
    for (const [rank, message] of (await messages(3, 'mismatch')).entries())
      expect(message).toContain(at(rank === 1 ? 'the odd call' : 'the usual call'));
    expect(await messages(2, 'transfer')).toEqual(
      ['the long send', 'the short receive'].map((name) => expect.stringContaining(at(name))),
    );
  });

  test('of a timeout, with that of a rank that waits elsewhere', async () => {
    const [message] = await messages(3, 'timeout');
    expect(message.split('\n').slice(1)).toEqual([
      `  rank 0 ${at('the call with a deadline')}`,
      `  rank 2 ${at('the wrong call')}`,
    ]);
  });

  test('under CCL_DEBUG, of calls that are not awaited or have ended', async () => {
    expect((await messages(2, 'unawaited', { CCL_DEBUG: '1' }))[0]).toContain(
      `ranks 0-1 ${at('the call that is not awaited')}`,
    );
    expect((await messages(3, 'timeout', { CCL_DEBUG: '1' }))[0]).toContain(`rank 1 ${at('the last call')}`);
  });
});

describe('a trace', () => {
  const callsIn = (file, rank) =>
    JSON.parse(readFileSync(file, 'utf8'))
      .traceEvents.filter(({ cat, pid }) => cat === 'call' && pid === rank)
      .map(({ name, args }) => `${name.split('(')[0]} ${args.state}`);

  test.each([
    ['SIGTERM', 143],
    ['SIGINT', 130],
  ])('survives %s, even where a rank is computing or stopped', async (signal, status) => {
    const CCL_TRACE = scratch()('trace.json');
    const job = startJob(6, 'hang', { CCL_TRACE });
    await expect.poll(job.report, SOON).toContain('rank 1 is computing');
    job.child.kill(signal);
    expect([status, 1]).toContain(await job.ended);
    expect(callsIn(CCL_TRACE, 1)).toEqual(['allReduce done', 'agree done', 'send done']);
    expect(callsIn(CCL_TRACE, 2).slice(0, 2)).toEqual(['allReduce done', 'agree done']);
    expect(callsIn(CCL_TRACE, 0).at(-1)).toMatch(/barrier (pending|failed)/);
    expect(job.stderr).toMatch(/kept the others waiting +time\n +rank 3 /);
  });

  test('survives an uncaught error', async () => {
    const CCL_TRACE = scratch()('trace.json');
    const { status, stderr } = await ccl(['run', '-n', '2', TROUBLED, 'crash'], { env: { CCL_TRACE } });
    expect([status, callsIn(CCL_TRACE, 1).length, callsIn(CCL_TRACE, 0).at(-1)]).toEqual([1, 4, 'barrier failed']);
    expect(stderr).toMatch(/\n +barrier +7 /);
  });

  test('ends the job with one table under another launcher too', async () => {
    const env = { CCL_WORLD_SIZE: 4, CCL_ADDRESS: `127.0.0.1:${await freePort()}`, CCL_TRACE: scratch()('trace.json') };
    const ranks = [0, 1, 2, 3].map((rank) =>
      start([TROUBLED, 'late'], { command: process.execPath, env: { ...env, CCL_RANK: rank } }),
    );
    await Promise.all(ranks.map(({ ended }) => ended));
    const tables = ranks.flatMap(({ stderr }) => stderr.match(/ccl: the time in calls.*/s) ?? []);
    expect(tables).toEqual([
      expect.stringMatching(/over ranks 0-3:\n.*\n +allReduce +8 .*\n +agree +8 .*\n +kept the others.*\n +rank 3 /),
    ]);
  });
});
