import { copyFileSync, rmSync } from 'node:fs';
import { runSettled } from '@ccl/core';
import { readRecord, simulator } from '@ccl/inprocess';
import { expect, onTestFinished, test, vi } from 'vitest';
import { environmentOf, LINKS } from '../../../packages/tcp-backend/test/support/processes.js';
import { MODES } from './programs/troubled.js';
import { ccl, lineOf, path, scratch } from './support.js';

const TROUBLED = path('programs/troubled.js');
const runs = 6 * Number(process.env.CCL_TEST_SCALE ?? 1);
const refusal = (text) => ({ status: 1, stderr: expect.stringMatching(text) });

async function record(ranks, args, env) {
  const folder = scratch()('record');
  const { lines } = await ccl(['run', '-n', `${ranks}`, '--keep-going', '--no-prefix', '--record', folder, ...args], {
    env,
  });
  return { folder, lines: lines.sort() };
}

test('a job of 8 with races, a kill and a shrink is replayed alike every time', {
  timeout: 30_000 * runs,
}, async () => {
  const outputs = new Set();
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  for (let index = 0; index < runs; index++) {
    const { folder, lines } = await record(8, [TROUBLED, 'race'], environmentOf(Object.values(LINKS)[index % 3]));
    log.mockClear();
    const outcomes = await runSettled(simulator({ replay: readRecord(folder) }), MODES.race);
    expect([lines.length, log.mock.calls.flat().sort()]).toEqual([7, lines]);
    expect(outcomes[3].reason.message).toMatch(/^rank 3 ends here: its process was killed/);
    outputs.add(lines.join());
  }
  expect(outputs.size).toBeGreaterThan(1);
});

test.each(['mismatch', 'timeout', 'race'])('ccl replay repeats a %s', async (mode) => {
  const ranks = mode === 'race' ? 5 : 3;
  const { folder, lines } = await record(ranks, [TROUBLED, mode]);
  const replay = await ccl(['replay', folder, TROUBLED, mode]);
  expect([replay.status, replay.lines.sort()]).toEqual([0, lines]);
  expect(replay.stderr).toContain(`${lines.length} results`);
});

test('a replay names the line of a call that the job did not', async () => {
  const { folder, lines } = await record(2, [TROUBLED, 'unawaited']);
  const line = `troubled.js:${lineOf(TROUBLED, '// the call that is not awaited')}:`;
  expect(lines[0]).not.toContain(line);
  expect((await ccl(['replay', folder, TROUBLED, 'unawaited'])).lines).toEqual(
    new Array(2).fill(expect.stringContaining(line)),
  );
});

test('a rank that ends its own process ends only itself in a replay', async () => {
  const { folder, lines } = await record(3, [TROUBLED, 'suicide']);
  const { status, stderr, lines: replayed } = await ccl(['replay', folder, TROUBLED, 'suicide']);
  expect([status, replayed]).toEqual([0, lines]);
  expect(stderr).toContain('rank 1 ends here: its process was killed, and its last call was send(i8 × 1, to 0, tag 0)');
  expect(stderr).toContain('rank 2 ends here: its process exited with status 9');
});

test('a killed rank goes on from its last call only with --run-on', async () => {
  const { folder, lines } = await record(1, [TROUBLED, 'doomed']);
  expect([lines.length, (await ccl(['replay', folder, TROUBLED, 'doomed'])).lines]).toEqual([1, []]);
  expect((await ccl(['replay', '--run-on', folder, TROUBLED, 'doomed'])).lines).toEqual(lines);
});

test('it replays TypeScript, under an inspector', async () => {
  const main = path('programs/typed/main.ts');
  const { folder } = await record(2, [main]);
  expect(await ccl(['replay', '--inspect=0', folder, main])).toMatchObject({
    status: 0,
    lines: ['14', '14'],
    stderr: expect.stringContaining('Debugger listening'),
  });
});

test('it refuses another program, a script that opens nothing, and the files of two jobs', async () => {
  const [{ folder }, other] = [await record(3, [TROUBLED, 'mismatch']), await record(3, [TROUBLED, 'mismatch'])];
  expect(await ccl(['replay', folder, TROUBLED, 'cycle'])).toMatchObject(
    refusal(
      /rank 0 makes recv\(i8 × 1, from 1, tag 0\) at .*troubled.js:.*, where the record has call 0, allReduce\(i32 × 2, sum\)/,
    ),
  );
  expect(await ccl(['replay', folder, path('programs/plain.js'), 'node'])).toMatchObject(
    refusal(/nothing was replayed/),
  );
  copyFileSync(`${other.folder}/rank-1.record`, `${folder}/rank-1.record`);
  expect(await ccl(['replay', folder, TROUBLED, 'mismatch'])).toMatchObject(
    refusal(/^ccl: .*rank-1.record is of another job/),
  );
});

test('a replay follows a job as it grows, and says which newcomer has no record or is of another job', async () => {
  const [file, script] = [scratch(), path('programs/growing.js')];
  const [folder, other] = [file('record'), file('other')];
  const record = (to) => ccl(['run', '-n', '2', '--restart', '2', '--no-prefix', '--record', to, script]);
  const [{ lines }] = await Promise.all([record(folder), record(other)]);
  expect(lines.filter((line) => line.includes('sum')).sort()).toEqual(['2: the sum is 5', '3: the sum is 5']);
  const replay = await ccl(['replay', folder, script]);
  expect(replay.lines.sort()).toEqual(lines.sort());
  expect(replay.status).toBe(0);

  rmSync(`${folder}/rank-3.record`);
  expect((await ccl(['replay', folder, script])).stderr).toContain('It admitted rank 3, of which there is no record');
  copyFileSync(`${other}/rank-3.record`, `${folder}/rank-3.record`);
  expect(await ccl(['replay', folder, script])).toMatchObject(refusal(/rank-3.record is of a newcomer that no other/));
});
