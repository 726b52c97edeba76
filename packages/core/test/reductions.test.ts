// What the conformance suite cannot see of scans, indices and custom ops.

import { defineOp, InProcessCollective, run, runSettled } from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import { expect, test } from 'vitest';

const sumOf = (width, onCombine = () => {}) =>
  defineOp({
    name: 'sum',
    dtype: 'f64',
    width,
    combine(left, right) {
      onCombine(left, right);
      for (let i = 0; i < left.length; i++) left[i] += right[i];
    },
  });

test.each([
  [{ name: '' }, 'name must be a string that is not empty'],
  [{ dtype: 'f65' }, 'dtype must be one of'],
  [{ width: 0 }, 'width must be an integer of 1 or more'],
  [{ identity: [0, 0] }, 'identity must be a list of 1'],
  [{ identity: ['0'] }, 'must be a number'],
  [{ combine: undefined }, 'combine must be a function'],
  [{ commutes: true }, 'unknown option "commutes"'],
])('defineOp refuses %j', (fields, text) => {
  expect(() => defineOp({ name: 'op', dtype: 'f32', combine() {}, ...fields })).toThrow(
    expect.objectContaining({ code: 'INVALID_ARGUMENT', message: expect.stringContaining(text) }),
  );
});

test.each([
  ['is async', async () => {}, 'must not be async'],
  ['returns a new array', (left, right) => left.map((value, i) => value + right[i]), 'must leave its results in left'],
])('a combine that %s ends the call, and gives no wrong result', async (_, combine, text) => {
  const op = defineOp({ name: 'op', dtype: 'f32', combine });
  for (const { reason } of await runSettled(simulator({ ranks: 2 }), (comm) =>
    comm.allReduce(Float32Array.of(1), { op }),
  ))
    expect(reason).toMatchObject({ code: 'ABORTED', message: expect.stringContaining(text) });
});

test('a definition that has not been through defineOp is refused as that', () =>
  run(simulator({ ranks: 1 }), (comm) =>
    expect(comm.allReduce(Float32Array.of(1), { op: { name: 'op', combine() {} } })).rejects.toThrow(
      'one from defineOp',
    ),
  ));

test('a record as large as the buffer is held a few times, and not once for each rank', async () => {
  const [ranks, width, seen] = [16, 40_000, []];
  const op = sumOf(width, (left, right) => seen.push(left.buffer, right.buffer));
  const results = await run(simulator({ ranks }), (comm) =>
    comm.reduce(new Float64Array(width).fill(1), { op, algorithm: 'direct' }),
  );
  expect(results[0].output.at(-1)).toBe(ranks);
  // A buffer is held from when it is first given to combine until it last is.
  const held = seen.map((_, at) => new Set(seen.slice(0, at + 1).filter((buffer) => seen.includes(buffer, at))).size);
  expect(Math.max(...held)).toBeLessThanOrEqual(1 + Math.log2(ranks));
});

test('one caller has scans, indices, custom ops, lists, offsets and an all-to-all in place', async () => {
  await using world = await InProcessCollective.open('f64', simulator({ ranks: 2 }));
  const fresh = () => world.upload([Float64Array.of(1, 8), Float64Array.of(4, 2)]);
  const listed = async (buffer) => (await world.download(buffer)).map((array) => [...array]);
  const outputOf = async (call) => listed((await call).output);
  expect(await outputOf(world.scan(await fresh(), { exclusive: true }))).toEqual([
    [0, 0],
    [1, 8],
  ]);
  expect(await outputOf(world.scan(await fresh(), { op: sumOf(2) }))).toEqual([
    [1, 8],
    [5, 10],
  ]);
  const indices = await world.upload([Int32Array.of(0, 0), Int32Array.of(1, 1)], 'i32');
  expect(await listed((await world.allReduce(await fresh(), { op: 'max', indices })).indices)).toEqual([
    [1, 0],
    [1, 0],
  ]);
  const data = await fresh();
  expect(await outputOf(world.allToAll(data, { output: data }))).toEqual([
    [1, 4],
    [8, 2],
  ]);
  expect(await outputOf(world.gatherV(data, { offsets: [3, 0] }))).toEqual([[8, 2, 0, 1, 4], []]);
  const { output } = await world.broadcast([data, indices], { root: 1 });
  expect(await listed(output[0])).toEqual([
    [8, 2],
    [8, 2],
  ]);
  await expect(world.allReduce([world.alloc([1, 2])])).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  expect(await listed((await world.allReduce([data])).output[0])).toEqual([
    [16, 4],
    [16, 4],
  ]);
});
