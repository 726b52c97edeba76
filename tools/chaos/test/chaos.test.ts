import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { problemsIn } from '../src/judge.js';
import { needsNamespaces } from './support.js';

test('24 random jobs, one for each mix of faults, all end rightly', async (context) => {
  needsNamespaces(context);
  const main = fileURLToPath(new URL('../dist/main.js', import.meta.url));
  const { stdout } = await promisify(execFile)(process.execPath, [main, '--jobs', '24', '--parallel', '2']).catch(
    (error) => error,
  );
  expect(stdout).not.toContain('FAILED');
  expect(stdout).toMatch(/│ 24 +│ 0 +│ 0 +│ 0 +│ [1-9]\d+ +│ [1-9]\d* +│ [1-9]/);
});

const job = { ranks: 3, timeoutMs: 1000, hosts: [0, 0, 1], faults: [{ kind: 'partition', side: [1] }] };
const error = (code, worldRanks) => ({ kind: 'error', code, worldRanks, members: [0, 1, 2], message: '' });
const ended = (members, longestCallMs = 1000) => ({ kind: 'ended', members, longestCallMs });
const good = [[error('TIMEOUT', [2]), ended([0, 1])], [ended([0, 1])], [error('TIMEOUT', [0, 1]), ended([])]];

test.each([
  [/^$/, good],
  [/rank 2 finished with ranks 2, but ranks 0,1,2 finished/, good.with(2, [ended([2])])],
  [/rank 1 was in a majority/, good.with(1, [ended([])])],
  [/rank 0 got TIMEOUT \[1\] with no such cause/, good.with(0, [error('TIMEOUT', [1]), ended([0, 1])])],
  [/rank 0 got MISMATCH/, good.with(0, [error('MISMATCH', [2]), ended([0, 1])])],
  [/rank 1 got a wrong result/, good.with(1, [{ kind: 'wrong' }, ended([0, 1])])],
  [/rank 1 had a call that took 9000 ms/, good.with(1, [ended([0, 1], 9000)])],
  [/rank 2 ended with status/, good.with(2, [])],
])('the judge finds %s', (problem, all) => {
  const fates = all.map((reports) => ({ reports, status: 0 }));
  expect(problemsIn(job, { hung: false, fates }).join('\n')).toMatch(problem);
});

test.each([
  [/^$/, 2],
  [/^rank 0 got PEER_LOST \[1\] with no such cause/, 0],
])('where a rank gives up at time 1 on one that is frozen, the judge finds %s for a loss at time %d', (problem, at) => {
  const all = [
    [{ ...error('PEER_LOST', [1]), at }, ended([0])],
    [error('TIMEOUT', [0]), { ...ended([]), at: 1 }],
  ];
  const fates = all.map((reports) => ({ reports, status: 0 }));
  const frozen = { ranks: 2, timeoutMs: 1000, faults: [{ kind: 'stop', rank: 0 }] };
  expect(problemsIn(frozen, { hung: false, fates }).join('\n')).toMatch(problem);
});

const refused = { kind: 'refused', code: 'RENDEZVOUS', message: 'too late' };
test.each([
  [/^$/, [[ended([0, 1])], [ended([0, 1])]]],
  [/rank 1 was refused: too late/, [[ended([0])], [refused]]],
  [/rank 0 finished with ranks 0, but ranks 0,1 finished/, [[ended([0])], [ended([1])]]],
])('in a job that grows, the judge finds %s', (problem, all) => {
  const fates = all.map((reports) => ({ reports, status: 0 }));
  const growing = { ranks: 1, timeoutMs: 1000, faults: [{ kind: 'join' }] };
  expect(problemsIn(growing, { hung: false, fates }).join('\n')).toMatch(problem);
});
