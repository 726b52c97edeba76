import { CclError, run, runSettled } from '@ccl/core';
import { clockOf, simulator } from '@ccl/inprocess';
import { programProperty } from '@ccl/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const SCALE = Number(process.env.CCL_TEST_SCALE ?? 1);
const attempt = (call) => call.catch((error) => (error instanceof CclError ? undefined : Promise.reject(error)));
const sum = async (comm) => (await comm.allReduce(Int32Array.of(comm.worldRanks[comm.rank]))).output[0];

test('the members keep their order, device and buffers, and all that they had before is closed', async () => {
  const results = await run(simulator({ ranks: 2, newcomers: 2, requireFree: true }), async (first) => {
    let comm = first;
    const buffer = comm.device.alloc('i32', 1);
    await buffer.write(Int32Array.of(1));
    if (!first.joined) {
      const [part, window] = [await first.split({ color: 0 }), await first.window(new Int32Array(1))];
      comm = await first.grow();
      for (const call of [first.barrier(), part.barrier(), window.get(new Int32Array(1), { from: 0 })])
        await expect(call).rejects.toMatchObject({ code: 'CLOSED' });
    }
    await comm.allReduce(buffer);
    const [total] = await buffer.read();
    buffer.free();
    return [comm.rank, comm.joined, comm.worldRanks, comm.device === first.device, total];
  });
  expect(results).toEqual([0, 1, 2, 3].map((rank) => [rank, rank > 1, [0, 1, 2, 3], true, 4]));
});

test('with nobody to admit it gives the same communicator, and with a size only at the deadline', async () => {
  const results = await run(simulator({ ranks: 3 }), async (comm) => {
    const times = [];
    for (const options of [undefined, { size: 2 }, { size: 4, timeoutMs: 5000 }]) {
      expect(await comm.grow(options)).toBe(comm);
      times.push(Math.round(clockOf(comm).now() / 1000));
    }
    return times;
  });
  expect(results).toEqual(new Array(3).fill([0, 0, 5]));
});

test('no more than size are admitted, and the rest are told when the job ends', async () => {
  const outcomes = await runSettled(simulator({ ranks: 1, newcomers: 2 }), async (comm) =>
    sum(comm.joined ? comm : await comm.grow({ size: 2 })),
  );
  expect(outcomes).toMatchObject([{ value: 1 }, { value: 1 }, { reason: { code: 'RENDEZVOUS' } }]);
});

test.each([
  ['a part of the job', 'INVALID_ARGUMENT', async (comm) => (await comm.split({ color: 0 })).grow()],
  ['a size of 0', 'INVALID_ARGUMENT', (comm) => comm.grow({ size: 0 })],
  ['sizes that differ', 'MISMATCH', (comm) => comm.grow({ size: 1 + comm.rank }).then(() => comm.barrier())],
  ['another call', 'MISMATCH', (comm) => (comm.rank ? comm.barrier() : comm.grow()).then(() => comm.barrier())],
  ['a failed communicator', 'ABORTED', async (comm) => comm.abort() ?? comm.grow()],
  ['a signal', 'ABORTED', (comm) => comm.grow({ size: 3, signal: AbortSignal.abort() })],
])('%s is %s', async (_, code, program) => {
  const codes = await run(simulator({ ranks: 2 }), (comm) => program(comm).catch((error) => error.code));
  expect(codes).toEqual([code, code]);
});

/** Takes its steps on `size` ranks if it can get them, and gives the members of each step. */
const healing = (size, steps) => async (first) => {
  let [comm, log] = [first, first.joined ? undefined : []];
  // Neighbours then know each new communicator by different numbers.
  if (first.rank % 2 === 1) await attempt(first.subgroup([first.rank]));
  const handOver = async () => {
    const handed = await attempt(comm.broadcastObject({ log }));
    if (!(await comm.agree(handed !== undefined))) return false;
    log = handed.log ?? [];
    return true;
  };
  const grow = async () => {
    comm = (await attempt(comm.grow({ size, timeoutMs: 1000 }))) ?? comm;
    return handOver();
  };
  for (let isWell = await (first.joined ? handOver() : grow()); !isWell || log.length < steps; ) {
    if (isWell) {
      const total = await attempt(sum(comm));
      if (total !== undefined) expect(total).toBe(comm.worldRanks.reduce((a, b) => a + b));
      isWell = await comm.agree(total !== undefined);
      if (isWell) log.push(comm.worldRanks.join());
    } else {
      comm = await comm.shrink();
      isWell = await grow();
    }
  }
  return log.join(' ');
};

test('a crashed rank comes back with a world rank that was never used', async () => {
  const faults = [{ kind: 'crash', rank: 0, call: 5, returnsAfter: 3 }];
  const outcomes = await runSettled(simulator({ ranks: 3, faults }), healing(3, 2));
  expect(outcomes).toMatchObject([{ reason: { code: 'PEER_LOST' } }, ...new Array(3).fill({ value: '0,1,2 1,2,3' })]);
});

test.each([0, 1, 2, 3, 4])('a crash of rank %i at any step of grow ends alike on all survivors', async (rank) => {
  const endings = new Set();
  for (let step = 0; step < 30; step++) {
    const backend = simulator({ ranks: 3, newcomers: 2, faults: [{ kind: 'crash', rank, step }] });
    const outcomes = await runSettled(backend, async (first) => {
      const comm = first.joined ? first : await first.grow().catch((error) => error);
      if (comm instanceof CclError) return `${comm.code} of ${comm.worldRanks} before`;
      const error = await sum(comm)
        .then(() => comm.barrier())
        .then(() => undefined)
        .catch((reason) => reason);
      return `${comm.worldRanks}${(await comm.agree(!error)) ? '' : ` without ${(await comm.shrink()).worldRanks}`}`;
    });
    const members = outcomes.slice(0, 3).toSpliced(rank, 1);
    const [{ value }] = members;
    expect(members, `step ${step}`).toEqual(members.map(() => ({ status: 'fulfilled', value })));
    for (const newcomer of [3, 4].filter((each) => each !== rank))
      expect(outcomes[newcomer]).toMatchObject(
        value.endsWith('before') ? { reason: { code: 'RENDEZVOUS' } } : { value },
      );
    endings.add(value);
  }
  const rest = [0, 1, 2, 3, 4].toSpliced(rank, 1).join();
  expect(endings).toContain(rank < 3 ? `PEER_LOST of ${rank} before` : rest);
  expect(endings).toContain(`0,1,2,3,4 without ${rest}`);
  expect([...endings].filter((each) => each.endsWith('before'))).toHaveLength(rank < 3 ? 1 : 0);
});

test('a member that freezes at any step of grow keeps the others no longer than its deadline allows', async () => {
  const messages = [];
  for (let step = 0; step < 20; step++) {
    const backend = simulator({ ranks: 3, newcomers: 1, faults: [{ kind: 'stall', rank: 2, step, ms: 100_000 }] });
    const outcomes = await runSettled(backend, async (first) => {
      if (first.joined) return first.abort();
      const comm = await first.grow({ timeoutMs: 1000 }).catch((error) => void messages.push(error.message));
      const ms = clockOf(first).now();
      (comm ?? first).abort();
      return ms;
    });
    for (const { value } of outcomes.slice(0, 2)) expect(value, `step ${step}`).toBeLessThan(3500);
  }
  expect(messages).not.toEqual([]);
});

test.each([
  ['crashes', { kinds: ['crash'], maxFaults: 3 }],
  ['any faults', { maxFaults: 4 }],
])(
  'through %s and returns, all ranks that finish have taken the same steps',
  { timeout: 120_000 * SCALE },
  async (_, kinds) => {
    const faults = { ...kinds, maxCall: 12, returns: true };
    let healed = 0;
    const check = (logs, { ranks }) => {
      healed += Number(logs.some((log) => log.includes(`${ranks}`)));
      expect(new Set(logs).size).toBeLessThanOrEqual(1);
    };
    await fc.assert(programProperty(healing(5, 3), { ranks: { min: 2, max: 5 }, faults, check }), {
      numRuns: 300 * SCALE,
    });
    expect(healed).toBeGreaterThan(10 * SCALE);
  },
);
