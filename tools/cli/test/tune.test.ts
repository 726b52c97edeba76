import { readFileSync } from 'node:fs';
import { hostLocalJob } from '@ccl/tcp-backend/launcher';
import { expect, onTestFinished, test } from 'vitest';
import { ccl, scratch } from './support.js';

test('ccl tune writes a file that the same job loads, and another refuses', async () => {
  const file = scratch()('tuning.json');
  expect(await ccl(['tune', '-n', '2', '--sizes', '128k', '--output', file])).toMatchObject({ status: 0 });
  const { rules, ...job } = JSON.parse(readFileSync(file, 'utf8'));
  expect(job).toMatchObject({ version: 1, ranks: 2, hosts: 1, transports: ['shm'] });
  const env = { CCL_TUNING: file };
  const { status, lines } = await ccl('bench all_reduce -n 2 --sizes 1M --iters 1 --json'.split(' '), { env });
  expect([status, JSON.parse(lines[0])]).toMatchObject([0, { algorithm: rules.allReduce[0].algorithm, wrong: 0 }]);
  expect(await ccl(['bench', 'barrier', '-n', '3'], { env })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('the tuning is for 2 ranks on 1 host over shm, and this job has 3 ranks'),
  });
});

test('a job loads its own tuning, whatever local ranks its launcher gives', async () => {
  const [file, job] = [scratch()('tuning.json'), await hostLocalJob(2)];
  onTestFinished(() => job.close());
  const onBoth = (args, env) =>
    Promise.all([0, 1].map((rank) => ccl(args, { env: { ...job.environment(rank), CCL_LOCAL_RANK: '0', ...env } })));
  const successes = new Array(2).fill({ status: 0, stderr: '' });
  expect(await onBoth(['tune', '--sizes', '8', '--output', file])).toMatchObject(successes);
  expect(await onBoth(['bench', 'barrier', '--iters', '1'], { CCL_TUNING: file })).toMatchObject(successes);
});

test('with only small sizes, it reports no times for tiles', async () => {
  const { status, lines } = await ccl(['tune', '-n', '2', '--sizes', '8', '--output', scratch()('tuning.json')]);
  expect([status, lines.filter((line) => line.includes('tile size'))]).toEqual([0, []]);
});
