import { setTimeout as sleep } from 'node:timers/promises';
import { run, runSettled } from '@ccl/core';
import { clockOf, simulator } from '@ccl/inprocess';
import { expect, test } from 'vitest';

/** For each rank: how many barriers it passed, its first error, whom it went on with, and when it had that error. */
async function fatesUnder(faults, ranks = 4, options = {}) {
  const fates = [];
  await runSettled(simulator({ ranks, faults, ...options }), async (comm) => {
    const fate = { passed: 0 };
    fates[comm.rank] = fate;
    try {
      for (; fate.passed < 3; fate.passed++) await comm.barrier();
      fate.ms = Math.round(clockOf(comm).now());
    } catch ({ code, ranks }) {
      Object.assign(fate, { error: [code, ranks], ms: Math.round(clockOf(comm).now() / 1000) * 1000 });
      fate.after = await comm.shrink().then(
        ({ worldRanks }) => worldRanks,
        ({ code }) => code,
      );
    }
  });
  return fates;
}

test('a crash ends its rank at that call, and the others name it', async () => {
  const survivor = { passed: 1, error: ['PEER_LOST', [2]], after: [0, 1, 3], ms: 0 };
  const victim = { passed: 1, error: ['PEER_LOST', [2]], after: 'PEER_LOST', ms: 0 };
  expect(await fatesUnder([{ kind: 'crash', rank: 2, call: 1 }])).toEqual([survivor, survivor, victim, survivor]);
});

test('a crashed rank has no result, even if its program swallows the error', async () => {
  const outcomes = await runSettled(simulator({ ranks: 2, faults: [{ kind: 'crash', rank: 0 }] }), (comm) =>
    comm.barrier().catch(() => 'fine'),
  );
  expect(outcomes).toMatchObject([{ reason: { code: 'PEER_LOST', ranks: [0] } }, { value: 'fine' }]);
});

test('sends and receives count as calls, and a fault whose call never comes does nothing', async () => {
  const program = async (comm) => {
    for (let tag = 0; tag < 2; tag++)
      await comm[comm.rank === 0 ? 'send' : 'recv'](new Int8Array(1), {
        [comm.rank === 0 ? 'to' : 'from']: 1 - comm.rank,
        tag,
      });
  };
  const under = (call) => run(simulator({ ranks: 2, faults: [{ kind: 'crash', rank: 0, call }] }), program);
  await expect(under(1)).rejects.toMatchObject({ code: 'PEER_LOST', ranks: [0] });
  await under(2);
});

test('a wait on a stalled rank skips ten minutes ahead, and the rank learns at the end that it was left out', async () => {
  const fates = await fatesUnder([{ kind: 'stall', rank: 1, call: 2 }], 3);
  const survivor = { passed: 2, error: ['TIMEOUT', [1]], after: [0, 2], ms: 600_000 };
  expect(fates).toMatchObject([survivor, { error: ['TIMEOUT', [1]], after: 'PEER_LOST' }, survivor]);
});

test.each([
  [{ kind: 'stall', rank: 1, call: 1, step: 1, ms: 5000 }, 5000],
  [{ kind: 'cut', ranks: [0, 1], ms: 19_000 }, 19_000],
  [{ kind: 'partition', ranks: [1], call: 2, ms: 7 }, 7],
  [{ kind: 'slow', rank: 0, call: 1, delayMs: 40 }, 80],
  [{ kind: 'slowLink', ranks: [0, 1], delayMs: 3 }, 9],
])('%j only costs %i ms', async (fault, ms) => {
  expect((await fatesUnder([fault], 2))[0]).toEqual({ passed: 3, ms });
});

test('a partition is found as keep-alive would find it, and only the majority goes on', async () => {
  const fates = await fatesUnder([{ kind: 'partition', ranks: [0, 3] }], 5);
  expect(fates.map(({ error, after, ms }) => [error[0], after, ms])).toEqual(
    [0, 1, 2, 3, 4].map((rank) => ['PEER_LOST', rank % 3 === 0 ? 'TIMEOUT' : [1, 2, 4], 20_000]),
  );
});

test('after one link is cut, its two ends are never in one new communicator', async () => {
  const [first, ...rest] = (await fatesUnder([{ kind: 'cut', ranks: [2, 3] }])).map(({ after }) => after);
  expect(first).toEqual(
    expect.toBeOneOf([
      [0, 1],
      [0, 1, 2],
      [0, 1, 3],
    ]),
  );
  expect(rest).toEqual([1, 2, 3].map((rank) => (first.includes(rank) ? first : 'PEER_LOST')));
});

test('with no deadline, a wait on a fault is a deadlock and not a hang', async () => {
  const [{ error }] = await fatesUnder([{ kind: 'stall', rank: 1 }], 2, { timeoutMs: Infinity });
  expect(error[0]).toBe('DEADLOCK');
});

test('time does not skip past a deadline while a program is doing something real', async () => {
  const faults = [{ kind: 'stall', rank: 2, ms: 60_000 }];
  await run(simulator({ ranks: 3, faults }), async (comm) => {
    if (comm.rank === 0) await comm.recv(new Int8Array(1), { from: 1, timeoutMs: 30_000 });
    if (comm.rank === 1) await sleep(20).then(() => comm.send(new Int8Array(1), { to: 0 }));
    await comm.barrier();
  });
});

test('a deadline passes even while other ranks never stop making calls', async () => {
  let isOver = false;
  const [code] = await run(simulator({ ranks: 2 }), async (comm) => {
    if (comm.rank === 0)
      return comm
        .recv(new Int8Array(1), { from: 1, timeoutMs: 5 })
        .catch(({ code }) => code)
        .finally(() => (isOver = true));
    const alone = await comm.subgroup([1]);
    while (!isOver) await alone.barrier();
  });
  expect(code).toBe('TIMEOUT');
});

test.each([
  [{ kind: 'explode', rank: 0 }, 'faults[0].kind must be one of crash'],
  [{ kind: 'crash', rank: 2 }, 'faults[0].rank must be an integer from 0 to 1'],
  [{ kind: 'crash', rank: 0, call: -1 }, 'faults[0].call'],
  [{ kind: 'crash', rank: 0, ms: 1 }, 'unknown option "ms"'],
  [{ kind: 'cut', ranks: [1, 1] }, 'faults[0].ranks must be two different ranks'],
  [{ kind: 'slow', rank: 0 }, 'faults[0].factor or faults[0].delayMs'],
  [null, 'faults[0].kind'],
])('the fault %j is refused', (fault, message) =>
  expect(simulator({ ranks: 2, faults: [fault] }).open()).rejects.toMatchObject({
    code: 'INVALID_ARGUMENT',
    message: expect.stringContaining(message),
  }),
);

test.each(['healthy', 'failed'])(
  'on a %s communicator, ranks that still wait for a frozen one to vote are not left out with it',
  async (state) => {
    for (let step = 0; step < 16; step++) {
      const backend = simulator({ ranks: 5, faults: [{ kind: 'stall', rank: 4, call: 1, step }] });
      const kept = [];
      await runSettled(backend, async (comm) => {
        await comm.barrier({ label: state === 'failed' ? `${comm.rank}` : '' }).catch(() => {});
        const { worldRanks } = await comm.shrink({ timeoutMs: comm.rank === 0 ? 1000 : 60_000 });
        kept[comm.rank] = worldRanks.slice(0, 4);
      });
      expect(kept.slice(0, 4), `step ${step}`).toEqual(new Array(4).fill([0, 1, 2, 3]));
    }
  },
);
