import { setTimeout as sleep } from 'node:timers/promises';
import { run } from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import { expect, test } from 'vitest';

const one = () => new Int32Array(1);

test('a broadcast holds its root until every rank has issued it, so calls out of order deadlock at any size', async () => {
  const running = run(simulator({ ranks: 3 }), async (comm) => {
    if (comm.rank === 1) await comm.recv(one(), { from: 0 });
    await comm.broadcast(one());
    if (comm.rank === 0) await comm.send(one(), { to: 1 });
  });
  await expect(running).rejects.toMatchObject({
    code: 'DEADLOCK',
    ranks: [0, 1, 2],
    message: expect.stringMatching(
      /cycle 0 → 1 → 0:\n {2}rank 0 waits in call 0, broadcast.* for rank 1 at .*simulator.test.ts:\d+:\d+\n {2}rank 1 waits in recv/,
    ),
  });
});

test('a rank that is busy elsewhere is no deadlock', async () => {
  const results = await run(simulator({ ranks: 2, deadlockMs: 10 }), async (comm) => {
    if (comm.rank === 1) await sleep(100);
    return (await comm.allReduce(Int32Array.of(1))).output[0];
  });
  expect(results).toEqual([2, 2]);
});

test('timers keep firing during an unbroken run of calls', async () => {
  let fired = false;
  setTimeout(() => (fired = true), 1);
  const [calls] = await run(simulator({ ranks: 1 }), async (comm) => {
    let made = 0;
    for (; !fired && made < 1_000_000; made++) await comm.barrier();
    return made;
  });
  expect(calls).toBeLessThan(1_000_000);
});

test('a schedule picks the interleaving, and the same one replays it', async () => {
  const arrivals = async (schedule) => {
    const [order] = await run(simulator({ ranks: 4, schedule }), async (comm) => {
      if (comm.rank > 0) return comm.send(one(), { to: 0 });
      return (await comm.batch([1, 2, 3].map(() => ({ recv: one(), from: 'any' })))).map(({ from }) => from);
    });
    return order;
  };
  expect(await arrivals([])).toEqual([1, 2, 3]);
  expect([await arrivals([2]), await arrivals([2])]).toEqual([
    [3, 2, 1],
    [3, 2, 1],
  ]);
});

test.each([
  {},
  { ranks: 0 },
  { ranks: 2.5 },
  { ranks: 2, schedule: ['a'] },
  { ranks: 2, timeoutMs: -1 },
  { ranks: 2, rnaks: 2 },
])('the options %j are refused', (options) =>
  expect(simulator(options).open()).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' }),
);

test("with eager: 'drawn', the schedule decides whether ranks that all send first get through", async () => {
  const outcomeOf = (options) =>
    run(simulator({ ranks: 2, deadlockMs: 1, ...options }), async (comm) => {
      await comm.send(Int32Array.of(comm.rank), { to: 1 - comm.rank });
      return (await comm.recv(new Int32Array(1), { from: 1 - comm.rank })).output[0];
    }).catch(({ code }) => code);
  expect(await outcomeOf({ eager: 'drawn', schedule: [0] })).toEqual([1, 0]);
  expect(await outcomeOf({ eager: 'drawn', schedule: [1] })).toBe('DEADLOCK');
  expect(await outcomeOf({ schedule: [0] })).toBe('DEADLOCK');
  expect(await outcomeOf({ eager: true })).toBe('INVALID_ARGUMENT');
});

test("with eager: 'drawn', the schedule decides whether a call finishes as it is issued", async () => {
  const stateOf = async (options) => {
    const [state] = await run(simulator({ ranks: 1, ...options }), (comm) => {
      comm.allReduce(new Int32Array(1));
      return comm.history()[0].state;
    });
    return state;
  };
  const all = [{ eager: 'drawn', schedule: [2] }, { eager: 'drawn', schedule: [3] }, { schedule: [2] }];
  expect(await Promise.all(all.map(stateOf))).toEqual(['done', 'pending', 'pending']);
});
