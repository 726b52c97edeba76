import { execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { CclError } from '@ccl/core';
import { runThreads, runThreadsSettled } from '@ccl/thread-backend';
import { describe, expect, test } from 'vitest';
import { OTHER_RUNTIMES } from '../../tcp-backend/test/support/runtimes.js';
import { output, programUrl } from './support.js';

const SUNDRY = programUrl('sundry');
const sundry = (data, ranks = 3) => runThreads(SUNDRY, { ranks, data });
const rejection = (promise) => promise.then(expect.unreachable, (error) => error);
const counter = () => new Int32Array(new SharedArrayBuffer(4));

test('it gives what each rank returned, with a rank for each core by default', async () => {
  const size = availableParallelism();
  const results = await runThreads(SUNDRY, { data: { name: 'sum', value: 1.5 } });
  expect(results).toEqual(Array.from({ length: size }, (_, rank) => [rank, size, 1.5 * size]));
});

test.each([SUNDRY.href, fileURLToPath(SUNDRY), relative('.', fileURLToPath(SUNDRY))])(
  'the program may be named as %s',
  async (name) => {
    expect(await runThreads(name, { ranks: 1, data: { name: 'sum', value: 2 } })).toEqual([[0, 1, 2]]);
  },
);

test('many more ranks than cores make progress', async () => {
  expect((await sundry({ name: 'sum', value: 1 }, 24)).map(([, , sum]) => sum)).toEqual(new Array(24).fill(24));
});

test('a buffer that a rank returns is still the shared memory', async () => {
  const [first] = await sundry({ name: 'shared' });
  expect([[...first], first.buffer instanceof SharedArrayBuffer]).toEqual([[6, 6, 6], true]);
});

test('no worker outlives the job', async () => {
  const beats = counter();
  await sundry({ name: 'lingering', beats });
  const last = Atomics.load(beats, 0);
  await sleep(100);
  expect([last > 0, Atomics.load(beats, 0)]).toEqual([true, last]);
});

test('all that the ranks print comes out', async () => {
  expect((await output('launch', ['{"name":"printing"}'])).trim().split('\n')).toHaveLength(6001);
});

test('it starts from a script on the command line', () => {
  const script = `import { runThreads } from '@ccl/thread-backend';
    console.log(String(await runThreads('${SUNDRY}', { ranks: 2, data: { name: 'custom' } })));`;
  const cwd = fileURLToPath(new URL('..', import.meta.url));
  expect(execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd, encoding: 'utf8' })).toBe(
    '12,12\n',
  );
});

describe('it rejects as run does', () => {
  test("with the earliest error, and the worker's own stack", async () => {
    const error = await rejection(sundry({ name: 'death', how: 'throws' }));
    expect([error instanceof RangeError, error.message]).toEqual([true, 'out of cheese']);
    expect(error.stack).toMatch(/at .*throws .*sundry\.js:\d+/);
  });

  test("with a call's error, whole", async () => {
    const error = await rejection(sundry({ name: 'mismatch' }, 2));
    expect(error).toBeInstanceOf(CclError);
    expect(error).toMatchObject({ name: 'CclError', code: 'MISMATCH', message: expect.stringContaining('i32 × 1') });
  });

  test('with any name, properties and cause, or with what is no error', async () => {
    const error = await rejection(sundry({ name: 'thrown', what: 'rich' }));
    expect([error.name, error.code, error.cause]).toEqual(['Odd', 7, new TypeError('inner')]);
    expect(await rejection(sundry({ name: 'thrown', what: 'plain' }))).toEqual({ why: 'none' });
  });

  test('with the death of a worker, and not its effect on the others', async () => {
    const error = await rejection(sundry({ name: 'death', how: 'exits' }));
    expect(error).toMatchObject({
      code: 'PEER_LOST',
      ranks: [1],
      message: 'rank 1 is lost: its worker exited with code 3',
    });
  });

  test('if a result cannot be posted', async () => {
    await expect(sundry({ name: 'unclonable' })).rejects.toThrow('rank 1 returned what cannot be posted');
  });
});

describe('the others lose a rank, agree and shrink', () => {
  const survivor = (cause) => ({
    isCcl: true,
    code: 'PEER_LOST',
    ranks: [1],
    message: expect.stringContaining(cause),
    agreed: true,
    sum: 2,
  });
  const expectSurvivors = async (how, cause, runtime) =>
    expect(
      JSON.parse(await output('launch', [JSON.stringify({ name: 'death', how, survives: true })], runtime)),
    ).toEqual([survivor(cause), expect.stringContaining(cause), survivor(cause)]);

  test.each([
    ['throws', 'out of cheese'],
    ['throws from a timer', 'out of cheese'],
    ['leaves a rejection unhandled', 'out of cheese'],
    ['exits', 'exited with code 3'],
    ['waits for nothing', 'nothing left to wait for'],
    ['runs out of memory', 'ran out of memory'],
  ])('when it %s', (how, cause) => expectSurvivors(how, cause, [process.execPath, '--max-old-space-size=100']));

  test.for(Object.keys(OTHER_RUNTIMES))('on %s', async (name, context) => {
    await expectSurvivors('throws from a timer', 'out of cheese', OTHER_RUNTIMES[name](context));
    await expectSurvivors('exits', 'exited with code 3', OTHER_RUNTIMES[name](context));
  });
});

describe('a job that cannot start runs no program', () => {
  test.each([
    ['throws', { name: 'SyntaxError', message: 'no good' }],
    ['exits', { code: 'PEER_LOST', message: 'rank 1 is lost: its worker exited with code 4' }],
  ])('if one worker %s as it loads', async (how, expected) => {
    const started = counter();
    await expect(
      runThreadsSettled(programUrl('unloadable'), { ranks: 3, data: { how, started } }),
    ).rejects.toMatchObject(expected);
    expect(started[0]).toBe(0);
  });

  test.each([
    [programUrl('missing'), {}, /Cannot find module .*missing\.js/],
    [programUrl('no-default'), {}, /the default export of .*no-default\.js must be a function, not undefined/],
    [() => {}, {}, /program must be the URL or path of a module/],
    [SUNDRY, { data: () => {} }, /data cannot be posted to a worker/],
    [SUNDRY, { ranks: 0 }, /ranks must be an integer from 1 to 1024, not 0/],
    [SUNDRY, { heapBytes: 'lots' }, /heapBytes must be a size/],
    [SUNDRY, { heapBytes: '4 GiB' }, /heapBytes must be an integer from 0 to 3221225472/],
    [SUNDRY, { rank: 2 }, /rank/],
  ])('given %s and %o', (program, options, text) => expect(runThreads(program, options)).rejects.toThrow(text));
});
