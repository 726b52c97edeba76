import { getEventListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { run, runSettled } from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import { expect, test } from 'vitest';

const three = simulator({ ranks: 3 });
const floats = (length) => new Float32Array(length);

test('run gives the results in rank order, whichever ends first', async () => {
  expect(await run(three, (comm) => sleep(10 - 5 * comm.rank, comm.rank))).toEqual([0, 1, 2]);
});

test('run rejects with the earliest error, once every rank has ended', async () => {
  const [thrown, ended] = [new Error('first'), []];
  const running = run(three, async (comm) => {
    if (comm.rank === 2) throw thrown;
    await comm.barrier().finally(() => sleep(20).then(() => ended.push(comm.rank)));
  });
  await expect(running).rejects.toBe(thrown);
  expect(ended).toEqual([0, 1]);
});

test("runSettled gives each rank's outcome", async () => {
  const outcomes = await runSettled(three, (comm) =>
    [() => sleep(20, 'idle'), () => comm.barrier(), () => Promise.reject(new Error('broke'))][comm.rank](),
  );
  expect(outcomes).toMatchObject([
    { status: 'fulfilled', value: 'idle' },
    { reason: { name: 'CclError', code: 'PEER_LOST', ranks: [2], worldRanks: [2], message: 'rank 2 threw: broke' } },
    { reason: { message: 'broke' } },
  ]);
});

test.each([0, 50])('a failure that no program awaited is not lost, with %i ms to spare', async (ms) => {
  const running = run(three, async (comm) => {
    comm.allReduce(floats(comm.rank));
    await sleep(ms);
  });
  await expect(running).rejects.toMatchObject({ code: 'MISMATCH' });
});

test('a failure that the programs handled is not reported again', async () => {
  const codes = await run(three, (comm) => comm.allReduce(floats(comm.rank)).catch(({ code }) => code));
  expect(codes).toEqual(['MISMATCH', 'MISMATCH', 'MISMATCH']);
});

test('a mismatch reads as one line, with the minority at fault', async () => {
  await expect(
    run(simulator({ ranks: 4 }), (comm) => comm.allReduce(floats(comm.rank === 0 ? 4096 : 4094))),
  ).rejects.toMatchObject({
    ranks: [0],
    message:
      'call 0: rank 0 has allReduce(f32 × 4096, sum), ranks 1-3 have allReduce(f32 × 4094, sum); they differ in count',
  });
});

test("an error in a subgroup gives that group's ranks and the world's", async () => {
  const outcomes = await runSettled(three, async (comm) => {
    if (comm.rank === 1) return comm.barrier();
    const pair = await comm.subgroup([2, 0]);
    return pair.allReduce(floats(comm.rank));
  });
  expect(outcomes.map(({ reason }) => [reason.ranks, reason.worldRanks])).toEqual([
    [[1], [0]],
    [[0], [0]],
    [[1], [0]],
  ]);
});

test('a signal on one rank ends the collective on all', async () => {
  const outcomes = await runSettled(simulator({ ranks: 3, deadlockMs: Infinity }), (comm) =>
    comm.rank === 0
      ? comm.recv(floats(1), { from: 1 })
      : comm.barrier(comm.rank === 1 ? { signal: AbortSignal.timeout(10) } : {}),
  );
  expect(outcomes.map(({ reason }) => [reason.code, reason.ranks])).toEqual(new Array(3).fill(['ABORTED', [1]]));
});

test('a rank may have only so many communicators, and closing gives them back', () =>
  run(simulator({ ranks: 1 }), async (comm) => {
    const open = [];
    while (open.length < 1023) open.push(await comm.subgroup([0]));
    await expect(comm.subgroup([0])).rejects.toMatchObject({ code: 'LIMIT' });
    await open[5].close();
    expect((await comm.subgroup([0])).size).toBe(1);
  }));

test('any number of calls may share a signal', async () => {
  const controller = new AbortController();
  await run(simulator({ ranks: 1 }), async (comm) => {
    const receives = Array.from({ length: 20 }, () => comm.recv(floats(1), { from: 0, signal: controller.signal }));
    expect(getEventListeners(controller.signal, 'abort')).toHaveLength(1);
    controller.abort();
    for (const receive of receives) await expect(receive).rejects.toMatchObject({ code: 'ABORTED' });
  });
});

test('a failure of agree that nobody awaited is still thrown', async () => {
  const program = (comm) => void (comm.rank === 0 ? comm.agree(true) : comm.shrink());
  await expect(run(simulator({ ranks: 2 }), program)).rejects.toMatchObject({ code: 'MISMATCH' });
});

test.each([
  ['a Proxy', (comm) => new Proxy(comm, {})],
  [
    'an object that forwards to it',
    (comm) => ({
      rank: comm.rank,
      allReduce: (data) => comm.allReduce(data),
      abort: (why) => comm.abort(why),
      close: () => comm.close(),
    }),
  ],
])('run runs the program on a communicator that is wrapped in %s', async (_, wrap) => {
  const backend = { open: async () => (await three.open()).map(wrap) };
  expect(await run(backend, async (comm) => (await comm.allReduce(Int32Array.of(2))).output[0])).toEqual([6, 6, 6]);
  const throwing = (comm) => (comm.rank === 1 ? Promise.reject(new Error('broke')) : comm.allReduce(floats(1)));
  await expect(run(backend, throwing)).rejects.toThrow('broke');
});

test('run runs the program on the communicators of a second copy of core', async () => {
  const second = await import('../src/index.js');
  expect(second.run).not.toBe(run);
  expect(await second.run(three, async (comm) => (await comm.allReduce(Int32Array.of(2))).output[0])).toEqual([
    6, 6, 6,
  ]);
});

test('run rejects if what a backend opens is no communicator', async () => {
  await expect(run({ open: async () => [null] }, () => 1)).rejects.toThrow(TypeError);
});
