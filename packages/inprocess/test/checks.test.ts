import { setTimeout as sleep } from 'node:timers/promises';
import { decode, run, runSettled } from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import { describe, expect, test } from 'vitest';

const on = (ranks, program, options = {}) => run(simulator({ ranks, ...options }), program);
const inUse = (text) => ({ code: 'BUFFER_IN_USE', message: expect.stringMatching(text) });
const floats = (length = 2) => new Float32Array(length).fill(1);
const peerOf = (comm) => 1 - comm.rank;

/** Calls that write `data` on rank 1, where they are pending until rank 0 has had its turn. */
const WRITERS = {
  allReduce: (comm, data) => comm.allReduce(data),
  'allReduce to an output': (comm, data) => comm.allReduce(floats(data.length), { output: data }),
  prepared: (comm, data) => comm.prepare('broadcast', data).start(),
  allGatherV: (comm, data) => comm.allGatherV(floats(data.length / 2), { output: data }),
  recv: (comm, data) => (comm.rank === 0 ? comm.send(data, { to: 1 }) : comm.recv(data, { from: 0 })),
};

describe.each(Object.entries(WRITERS))('the output of a pending %s', (_, write) => {
  test.each([2, 2 ** 20])('of %i elements is NaN until it settles, however long that takes', async (length) => {
    const pause = sleep(5);
    const [, seen] = await on(2, async (comm) => {
      const data = floats(length);
      if (comm.rank === 0) return pause.then(() => write(comm, data));
      const call = write(comm, data);
      const looks = [data[0]];
      await pause;
      looks.push(data.at(-1));
      await call;
      return [...looks, data.every((value) => value >= 1)];
    });
    expect(seen).toEqual([NaN, NaN, true]);
  });

  test.each([2, 2 ** 20])('of %i elements cannot be changed, even by multiplying by one', async (length) => {
    const running = on(2, (comm) => {
      const data = floats(length);
      const call = write(comm, data);
      if (comm.rank === 1) data[length - 1] = -data[length - 1] * 1;
      return call;
    });
    await expect(running).rejects.toMatchObject({
      ...inUse(/changed while it belonged to .* on rank 1 at .*checks.test.ts:\d+/),
      ranks: [1],
    });
  });

  test('cannot be given to another call, which alone is refused', async () => {
    await on(2, async (comm) => {
      const data = floats();
      const call = write(comm, data);
      if (comm.rank === 1)
        await expect(comm.send(data.subarray(1), { to: 0 })).rejects.toMatchObject(inUse(/^send: .*Await it first/));
      await call;
    });
  });
});

test.each([
  ['bf16', Uint16Array, NaN],
  ['f16', Uint16Array, NaN],
  ['f8e4m3', Uint8Array, NaN],
  ['f64', Float64Array, NaN],
  ['i32', Int32Array, 0xa5a5a5a5 | 0],
])('poison in %s cannot pass for a value', async (dtype, Carrier, poison) => {
  const [seen] = await on(1, (comm) => {
    const data = new Carrier(3);
    comm.allReduce(data, { dtype });
    return decode(dtype, data.slice())[2];
  });
  expect(seen).toBe(poison);
});

test('what a call only reads stays readable and may be shared, but not changed', async () => {
  const shared = floats();
  const read = (comm) =>
    Promise.all([comm.allGather(shared), comm.broadcast(comm.rank === 0 ? shared : floats()), shared[0]]);
  expect((await on(3, read)).map((results) => results[2])).toEqual([1, 1, 1]);
  const change = (comm) => {
    const data = floats();
    const call = comm.allGather(data);
    data[1] = comm.rank + 1;
    return call;
  };
  await expect(on(2, change)).rejects.toMatchObject({ ...inUse(/changed while it belonged to allGather/), ranks: [1] });
});

test('two ranks cannot write one array, nor two items of a batch', async () => {
  const shared = floats();
  await expect(on(2, (comm) => comm.allReduce(shared))).rejects.toMatchObject(
    inUse(/belongs to allReduce.* on rank 0/),
  );
  const swap = (comm, data = floats()) =>
    comm.batch([
      { recv: data, from: peerOf(comm) },
      { recv: data, from: peerOf(comm) },
    ]);
  await expect(on(2, swap)).rejects.toMatchObject(inUse(/^batch: /));
});

test('strided calls may interleave in one buffer', async () => {
  const [result] = await on(2, async (comm) => {
    const output = new Int32Array(4);
    const gather = (offset) =>
      comm.allGather(Int32Array.of(10 * offset + comm.rank), { output: output.subarray(offset), count: 1, stride: 2 });
    await Promise.all([gather(0), gather(1)]);
    return [...output];
  });
  expect(result).toEqual([0, 10, 1, 11]);
});

test('a send that is never received is an error, though nobody awaited it', async () => {
  await expect(on(2, (comm) => void (comm.rank === 0 && comm.send(floats(), { to: 1 })))).rejects.toMatchObject({
    code: 'PEER_LOST',
    message: 'rank 1 has closed, but a send on rank 0 needs it',
  });
});

describe("a put's data", () => {
  const afterPut = (atTarget) =>
    on(2, async (comm) => {
      const inbox = new Float32Array(2);
      const window = await comm.window(inbox);
      if (comm.rank === 0) return Promise.all([window.put(Float32Array.of(7), { to: 1, offset: 1 }), window.signal(1)]);
      await sleep(10);
      return atTarget({ comm, window, inbox });
    });

  test('is hidden from its target until that has waited for a signal', async () => {
    const [, seen] = await afterPut(async ({ window, inbox }) => [[...inbox], await window.wait(0), [...inbox]]);
    expect(seen).toEqual([[0, NaN], undefined, [0, 7]]);
  });

  test('cannot be overwritten or passed on before then', async () => {
    const unsignalled = inUse(/a put by rank 0, for which rank 1 has had no signal/);
    await expect(afterPut(({ window, inbox }) => window.wait(inbox.fill(0)[0]))).rejects.toMatchObject(unsignalled);
    await expect(afterPut(({ comm, inbox }) => comm.send(inbox, { to: 0 }))).rejects.toMatchObject(unsignalled);
  });
});

test('with requireFree, a buffer that is never freed is named with its place', async () => {
  const program = (comm) => {
    comm.device.alloc('f32', 1).view().free();
    if (comm.rank === 1) comm.device.alloc('f32', 25);
  };
  const outcomes = await runSettled(simulator({ ranks: 2, requireFree: true }), program);
  expect(outcomes).toMatchObject([
    { status: 'fulfilled' },
    { reason: inUse(/rank 1 .* 100 bytes .* at .*checks.test.ts:\d+/) },
  ]);
  await on(2, program);
});

test.each([{ memory: 1024 }, { memory: '1 KiB' }, { topology: { preset: 'pcie', memory: '1k' } }])(
  "a device's memory, set by %j, is a limit that counts what calls allocate",
  (options) =>
    on(
      1,
      async (comm) => {
        const first = comm.device.alloc('u8', 600);
        const full = { code: 'LIMIT', message: expect.stringContaining('its device has 1024, and 600 are in use') };
        expect(() => comm.device.alloc('u8', 425)).toThrow(expect.objectContaining(full));
        await expect(comm.allGather(first)).rejects.toMatchObject(full);
        first.free();
        first.free();
        expect(comm.device.alloc('u8', 1024).length).toBe(1024);
        expect(() => comm.device.alloc('u8', 1)).toThrow();
      },
      options,
    ),
);

test('ranks that shrink different communicators, each waiting for the other, are a deadlock', async () => {
  const program = async (comm) => {
    const other = await comm.split({ color: 0 });
    comm.abort();
    await (comm.rank === 0 ? comm : other).shrink({ timeoutMs: Infinity });
  };
  await expect(on(2, program)).rejects.toMatchObject({
    code: 'DEADLOCK',
    message: expect.stringContaining('waits in shrink()'),
  });
});
