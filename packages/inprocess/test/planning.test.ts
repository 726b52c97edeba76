import { run } from '@ccl/core';
import { clockOf, model, simulator } from '@ccl/inprocess';
import { describe, expect, test } from 'vitest';

const link = { latency: '10 us', bandwidth: '1 GB/s' };
const topology = { devicesPerNode: 2, fabric: { latency: '1 us', bandwidth: '10 GB/s' }, network: link };
const blank = (options = {}) => simulator({ ranks: 4, topology, values: false, ...options });
const errorsOf = (backend, program) =>
  run(backend, (comm) =>
    program(comm, (length, dtype = 'f32') => comm.device.alloc(dtype, length)).then(
      () => undefined,
      (error) => error,
    ),
  );

const CALLS = {
  allReduce: (comm, of) => comm.allReduce(of(100_000, 'bf16')),
  list: (comm, of) => comm.allReduce([of(10), of(50_000), of(7)]),
  indices: (comm, of) => comm.allReduce(of(1000), { op: 'max', indices: of(1000, 'i32') }),
  scan: (comm, of) => comm.scan(of(30_000)),
  reduce: (comm, of) => comm.reduce(of(30_000), { root: 2 }),
  broadcast: (comm, of) => comm.broadcast(of(30_000), { root: 1 }),
  allGather: (comm, of) => comm.allGather(of(30_000)),
  reduceScatter: (comm, of) => comm.reduceScatter(of(40_000)),
  allToAll: (comm, of) => comm.allToAll(of(40_000)),
  allToAllV: (comm, of) => comm.allToAllV(of(60_000), { sendCounts: [0, 10_000, 20_000, 30_000] }),
  allGatherV: (comm, of) => comm.allGatherV(of(10_000 * comm.rank)),
  batch: (comm, of) =>
    comm.batch([
      { send: of(50_000), to: (comm.rank + 1) % 4 },
      { recv: of(50_000), from: (comm.rank + 3) % 4 },
    ]),
};

describe('with no values', () => {
  test.each(Object.keys(CALLS))(
    '%s takes the time that it takes with them, beside a late rank and another call',
    async (name) => {
      const timesWith = (values) =>
        run(blank({ values }), async (comm) => {
          const [clock, of] = [clockOf(comm), (length, dtype = 'f32') => comm.device.alloc(dtype, length)];
          const pair = await comm.split({ color: comm.rank % 2 });
          await clock.compute(comm.rank / 100);
          await Promise.all([CALLS[name](comm, of), pair.allReduce(of(20_000))]);
          return clock.now();
        });
      expect(await timesWith(false)).toEqual((await timesWith(true)).map((ms) => expect.closeTo(ms, 9)));
    },
  );

  test('8 ranks of 80 GiB fit, and one byte more is a limit, while typed arrays keep their values', async () => {
    const outcomes = await run(blank({ ranks: 8, topology: 'dgx-h100' }), async (comm) => {
      await comm.allReduce(comm.device.alloc('f32', 20 * 2 ** 30));
      expect(() => comm.device.alloc('u8', 1)).toThrow(expect.objectContaining({ code: 'LIMIT' }));
      return [Math.round(clockOf(comm).now() / 100), (await comm.allReduce(Int32Array.of(1))).output[0]];
    });
    expect(outcomes).toEqual(new Array(8).fill([3, 8]));
  });

  test.each([
    ['reading a buffer', 'INVALID_ARGUMENT', async (_, of) => of(4).read()],
    [
      'an array beside a buffer',
      'INVALID_ARGUMENT',
      (comm, of) => comm.allReduce(of(4), { output: new Float32Array(4) }),
    ],
    ['an array on one rank', 'MISMATCH', (comm, of) => comm.allReduce(comm.rank === 2 ? new Float32Array(4) : of(4))],
    ['another count', 'MISMATCH', (comm, of) => comm.allReduce(of(comm.rank === 2 ? 5 : 4))],
    ['another call', 'MISMATCH', (comm, of) => (comm.rank === 2 ? comm.barrier() : comm.broadcast(of(4)))],
    [
      'counts that were not expected',
      'MISMATCH',
      (comm, of) =>
        comm
          .allToAllV(of(4), { sendCounts: [1, 1, 1, 1], recvCounts: [1, 1, comm.rank ? 1 : 2, 1] })
          .then(() => comm.barrier()),
    ],
    [
      'a send of an array to a buffer',
      'MISMATCH',
      (comm, of) =>
        comm
          .batch([
            comm.rank % 2 ? { recv: of(4), from: comm.rank - 1 } : { send: new Float32Array(4), to: comm.rank + 1 },
          ])
          .then(() => comm.barrier()),
    ],
  ])('%s is %s', async (_, code, program) => {
    expect((await errorsOf(blank(), program)).map((error) => error?.code)).toEqual(new Array(4).fill(code));
  });

  test('a mismatch names the rank and both calls', async () => {
    const [error] = await errorsOf(blank(), (comm, of) => comm.allReduce(of(comm.rank === 2 ? 5 : 4)));
    expect(error).toMatchObject({ ranks: [2], message: expect.stringMatching(/f32 × 4.*f32 × 5|f32 × 5.*f32 × 4/) });
  });
});

test('a rank is told where its time went, for each named communicator', async () => {
  const spent = await run(blank({ ranks: 2, topology: { network: link } }), async (comm) => {
    const [clock, buffer] = [clockOf(comm), comm.device.alloc('u8', 4e6)];
    const [late, hidden] = [
      await comm.split({ color: 0, name: 'late' }),
      await comm.split({ color: 0, name: 'hidden' }),
    ];
    await clock.compute(10 * comm.rank);
    await late.allReduce(buffer);
    await Promise.all([hidden.allReduce(buffer), clock.compute(3)]);
    return clock.spent();
  });
  const times = (communicationMs, waitingMs, more) =>
    Object.fromEntries(
      Object.entries({ communicationMs, waitingMs, ...more }).map(([key, ms]) => [key, expect.closeTo(ms, 0)]),
    );
  expect(spent).toMatchObject(
    [0, 1].map((rank) => ({
      ...times(5, 10 * (1 - rank), { computeMs: 3 + 10 * rank }),
      communicators: { late: times(4, 10 * (1 - rank), { hiddenMs: 0 }), hidden: times(1, 0, { hiddenMs: 3 }) },
    })),
  );
});

test.each(['ccl', 'nccl'])("'auto' takes the algorithm that is quickest for bf16 in %s", (library) => {
  const cluster = model({ topology: 'dgx-h100', ranks: 32, library });
  for (let count = 2 ** 10; count <= 2 ** 30; count *= 4) {
    const usOf = (algorithm) => cluster.predict('allReduce', { dtype: 'bf16', count, algorithm }).us;
    expect(usOf('auto')).toBe(Math.min(...['direct', 'tree', 'butterfly', 'hierarchical'].map(usOf)));
  }
});

test('a deadlock mentions deadlockMs if a rank may only be slow', async () => {
  const errors = await errorsOf(simulator({ ranks: 2, deadlockMs: 5 }), async (comm) => {
    const pending = comm.recv(new Int32Array(1), { from: 1 - comm.rank }).catch((error) => error);
    await new Promise((resolve) => setTimeout(resolve, 300));
    throw await pending;
  });
  expect(errors[0]).toMatchObject({ code: 'DEADLOCK', message: expect.stringContaining('raise deadlockMs') });
});
