import { runSettled } from '@ccl/core';
import { clockOf, simulator } from '@ccl/inprocess';
import { describe, expect, test } from 'vitest';

test('a rank that is late because it waits for a frozen one is not blamed with it', async () => {
  const backend = simulator({ ranks: 3, faults: [{ kind: 'stall', rank: 2 }] });
  const [, { reason }] = await runSettled(backend, async (comm) => {
    if (comm.rank === 0) await comm.recv(new Int32Array(1), { from: 2 });
    await comm.barrier(comm.rank === 1 ? { timeoutMs: 5000 } : {});
  });
  expect(reason).toMatchObject({ code: 'TIMEOUT', ranks: [2] });
});

/** Rank 0 waits in a barrier, which the others come to after one of their own and some work. Rank 3 is frozen at first. */
async function errorAfterFreeze(ms, work) {
  const backend = simulator({ ranks: 4, faults: [{ kind: 'stall', rank: 3, call: 1, ms }] });
  const [{ reason }] = await runSettled(backend, async (comm) => {
    const part = await comm.split({ color: comm.rank === 0 ? null : 0 });
    await part?.barrier().then(() => work(part));
    await comm.barrier(comm.rank === 0 ? { timeoutMs: 5000 } : {});
  });
  return reason;
}

const compute = (part) => clockOf(part).compute(3000);
const computeOnOne = async (part) => {
  if (part.rank === 0) await compute(part);
  await part.barrier();
};

test.each([4100, 4700, 4900])('a rank that wakes after %i ms of 5,000 is blamed, not those it held up', async (ms) => {
  const message = expect.stringMatching(
    /5000 ms: rank 3 woke too late, having been busy, frozen or cut off \(last call/,
  );
  for (const work of [compute, computeOnOne])
    expect(await errorAfterFreeze(ms, work)).toMatchObject({ code: 'TIMEOUT', ranks: [3], message });
});

test('a rank that woke long before the deadline is blamed no more than the others', async () => {
  const error = await errorAfterFreeze(3000, compute);
  expect(error).toMatchObject({ ranks: [1, 2, 3], message: expect.stringContaining('ranks 1-3 never arrived') });
});

const one = () => new Int32Array(1);
const WITH_RANK_1 = {
  recv: ({ comm }, limits) => comm.recv(one(), { from: 1, ...limits }),
  send: ({ comm }, limits) => comm.send(new Int32Array(1 << 20), { to: 1, ...limits }),
  subgroup: ({ comm }, limits) => comm.subgroup([0, 1], limits),
  wait: ({ window }, limits) => window.wait(1, limits),
};

/** Rank 0 times out in `call`, while the others do what `others` says. Rank 3 is frozen for `ms` from its second call. */
async function errorBehind(call, others, { ms, timeoutMs = 5000 } = {}) {
  const backend = simulator({ ranks: 4, faults: [{ kind: 'stall', rank: 3, call: 2, ms }] });
  const [{ reason }] = await runSettled(backend, async (comm) => {
    const window = await comm.window(one());
    const part = await comm.split({ color: comm.rank === 0 ? null : 0 });
    if (part) await others(comm, part).then(() => clockOf(comm).compute(60_000));
    else await call({ comm, window }, { timeoutMs }).catch((error) => Promise.reject(comm.abort() ?? error));
  });
  return reason;
}

const relay = async (comm) => {
  if (comm.rank < 3) await comm.recv(one(), { from: comm.rank + 1 });
  if (comm.rank > 1) await comm.send(one(), { to: comm.rank - 1 });
};
const HELD_UP = { 'a chain of messages': relay, "another communicator's barrier": (_, part) => part.barrier() };

describe.each(Object.entries(HELD_UP))('a peer that is held up by %s', (_, others) => {
  const message = expect.stringContaining(
    'rank 3 did not answer in time, being busy, frozen or cut off, and held up rank 1',
  );

  test.each(Object.entries(WITH_RANK_1))('is not blamed by %s, which names the frozen rank', async (_, call) => {
    for (const times of [{}, { ms: 4400 }, { ms: 4900 }, { timeoutMs: 600 }])
      expect(await errorBehind(call, others, times)).toMatchObject({ code: 'TIMEOUT', ranks: [3], message });
  });

  test('is blamed if the frozen rank woke long before', async () => {
    expect(await errorBehind(WITH_RANK_1.recv, others, { ms: 3000 })).toMatchObject({ code: 'TIMEOUT', ranks: [1] });
  });

  test('is left out of those that a subgroup misses', async () => {
    const error = await errorBehind(({ comm }, limits) => comm.subgroup([3, 1, 2, 0], limits), others);
    expect(error).toMatchObject({ ranks: [3], message: expect.stringContaining('held up ranks 1-2') });
  });
});

test.each([2, 'any'])(
  'a peer that waits for rank %s is blamed, and not a frozen rank that it does not need',
  async (from) => {
    const others = (comm) => comm.recv(one(), { from: comm.rank === 1 ? from : 0 });
    const message = expect.stringContaining('rank 1 never arrived');
    expect(await errorBehind(WITH_RANK_1.recv, others)).toMatchObject({ code: 'TIMEOUT', ranks: [1], message });
  },
);
