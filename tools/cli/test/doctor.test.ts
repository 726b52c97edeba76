import { execFileSync } from 'node:child_process';
import { examineGpus } from '@ccl/cuda-backend/internal';
import { absence, standIn } from '@ccl/cuda-stand-in';
import { expect, test } from 'vitest';
import { needs } from '../../../packages/tcp-backend/test/support/needs.js';
import { freePort } from '../../../packages/tcp-backend/test/support/processes.js';
import { ccl, path } from './support.js';

async function doctor(args = [], env = {}) {
  const { status, lines } = await ccl(['doctor', '--json', ...args], { env });
  const findings = lines.map((line) => JSON.parse(line));
  return { status, findings, on: (name) => findings.filter(({ topic }) => topic === name) };
}

const one = (verdict, text) => [expect.objectContaining({ verdict, text: expect.stringMatching(text) })];

test('alone, it reports the host', async () => {
  const { findings, on } = await doctor();
  expect(findings.map(({ topic }) => topic).slice(0, 9)).toEqual([
    'engine',
    'vector instructions',
    'shared memory',
    '/dev/shm',
    'RDMA',
    'locked memory',
    'open files',
    'launcher',
    'GPUs',
  ]);
  expect([on('engine'), on('shared memory'), on('launcher')]).toEqual([
    one('ok', /native/),
    one('ok', /made/),
    one('absent', /own/),
  ]);
  expect((await ccl(['doctor'])).lines[0]).toMatch(/^ok +engine +native/);
});

test('under a launcher, one rank reports for all, and every link is tried', async () => {
  const { on } = await doctor(['-n', '3']);
  expect([on('launcher'), on('links')]).toEqual([one('ok', /3 ranks/), one('ok', /all 6, over shm/)]);
});

test('a link that damages data is named', async () => {
  const env = { NODE_OPTIONS: `--import=${path('programs/corrupt.js')}`, CCL_ENGINE: 'portable' };
  const { status, on } = await doctor(['-n', '2'], env);
  expect([status, on('links')]).toEqual([1, one('problem', /damaged from rank \d to \d/)]);
});

test.each([
  ['launcher', { CCL_RANK: 'x', CCL_WORLD_SIZE: '2' }, /CCL_RANK must be an integer/],
  ['RDMA', { CCL_IB_DEVICE: 'none_such' }, /no RDMA device|names none_such/],
  ['links', { CCL_RANK: '0', CCL_WORLD_SIZE: '3', CCL_TIMEOUT_MS: '300' }, /ranks 1-2 of 3 never arrived/],
])('a problem with the %s has its cause, and fails', async (topic, env, cause) => {
  const { status, on } = await doctor([], { ...env, CCL_ADDRESS: `127.0.0.1:${await freePort()}` });
  expect([status, on(topic)]).toEqual([1, one('problem', cause)]);
});

test('too low a limit on open files comes with the command that raises it', () => {
  const script = 'ulimit -n 60; "$0" doctor || true';
  const report = execFileSync('sh', ['-c', script, path('../../../node_modules/.bin/ccl')], { encoding: 'utf8' });
  expect(report).toMatch(/problem +open files +60, .*"ulimit -n 70"/);
});

test('a rank in another PID namespace is a problem, with its fix', async (context) => {
  needs(context, 'the right to make a PID namespace', 'unshare --pid --mount-proc --fork true');
  const script = 'CCL_RANK=1 unshare --pid --mount-proc --kill-child "$0" doctor & CCL_RANK=0 "$0" doctor; wait';
  const env = { ...process.env, CCL_WORLD_SIZE: '2', CCL_ADDRESS: `127.0.0.1:${await freePort()}` };
  const report = execFileSync('sh', ['-c', script, path('../../../node_modules/.bin/ccl')], {
    encoding: 'utf8',
    env,
    stdio: 'pipe',
  });
  expect(report).toMatch(/problem +speed +.*another PID namespace .* holds rank 1. Give/);
});

test('GPUs are listed, with those that cannot reach each other', ({ skip }) => {
  skip(absence !== undefined, absence);
  expect(examineGpus(() => standIn({ devices: 3, peerAccess: false }))).toEqual([
    ...one('ok', /0 at test:00, 1 at test:01, 2 at test:02, with a driver for CUDA 13.0/),
    ...one('problem', /GPU 0 cannot reach GPUs 1-2; GPU 1 cannot/),
  ]);
  expect(examineGpus(() => standIn({ devices: 2 }))[1].verdict).toBe('ok');
});
