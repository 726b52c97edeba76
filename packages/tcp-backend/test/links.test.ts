import { InProcessCollective, run, runSettled } from '@ccl/core';
import { elementBytes } from '@ccl/core/internal';
import { tcp } from '@ccl/tcp-backend';
import { calls, checkCall, conformance } from '@ccl/testkit';
import { HEADER_BYTES } from '@ccl/wire';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { tapConnections } from './support/tap.js';

describe.each(['native', 'portable'])('on the sockets of the %s engine', (engine) => {
  const backend = (ranks) => tcp({ ranks, engine, transport: 'tcp' });

  test('stats count the bytes that are really sent', async () => {
    const streams = await tapConnections();
    const payloadBytes = () =>
      streams
        .flatMap(({ frames }) => frames())
        .reduce(
          (sum, { kind, prefix, count, dtype }) =>
            kind === 'data' && !prefix?.deferred ? sum + count * elementBytes(dtype) : sum,
          0,
        );
    const world = await InProcessCollective.open('bf16', backend(3));
    const [small, large] = [world.alloc(30), world.alloc(30_000)];
    const sendCounts = [
      [20_000, 9_999, 1],
      [0, 0, 30_000],
      [10_000, 10_000, 10_000],
    ];
    const issues = [
      ...['direct', 'ring', 'tree', 'butterfly', 'hierarchical'].flatMap((algorithm) =>
        [small, large].map((input) => () => world.allReduce(input, { algorithm })),
      ),
      ...['reduce', 'broadcast', 'allGather', 'reduceScatter', 'gather', 'scatter', 'allToAll', 'allGatherV'].map(
        (call) => () => world[call](small),
      ),
      () => world.allToAll(large, { algorithm: 'butterfly' }),
      () => world.allToAllV(large, { sendCounts }),
      () => world.sendRecv(large, { from: 2, to: 0 }),
    ];
    for (const issue of issues) {
      const before = payloadBytes();
      const { stats } = await issue();
      expect(stats.transferredBytes).toBeGreaterThan(0);
      expect(payloadBytes() - before).toBe(stats.transferredBytes);
    }
    await world.close();
  });

  test('an all-to-all-v opens with the counts prefix, and carries a small block behind it', async () => {
    const streams = await tapConnections();
    const results = await run(backend(2), (comm) =>
      comm.rank === 0
        ? comm.allToAllV(Int32Array.of(1, 0x11111111, 0x22222222), { sendCounts: [1, 2] })
        : comm.allToAllV(new Int32Array(100_000), { sendCounts: [100_000, 0] }),
    );
    expect(results.map(({ counts }) => counts)).toEqual([
      [1, 100_000],
      [2, 0],
    ]);
    const flagsBefore = (hex) =>
      streams.flatMap(({ bytes }) => {
        const at = bytes().indexOf(hex.replaceAll(' ', ''), 0, 'hex');
        return at < 0 || bytes().toString('latin1', at - HEADER_BYTES, at - HEADER_BYTES + 4) !== 'CCLF'
          ? []
          : [bytes()[at - HEADER_BYTES + 6]];
      });
    expect(flagsBefore('0000000000000000 0200000000000000 11111111 22222222')).toEqual([1]);
    expect(flagsBefore('a086010000000000 0000000000000000')).toEqual([3]);
  });

  const purposeOf = ({ frames }) => JSON.parse(Buffer.from(frames()[0].payload).toString()).hello?.purpose;

  test.each(['control', 'data'])('junk on a %s connection is PROTOCOL, naming its sender', async (purpose) => {
    const streams = await tapConnections();
    const outcomes = await runSettled(backend(2), (comm) => {
      if (comm.rank === 0) streams.find((stream) => purposeOf(stream) === purpose).to.write(Buffer.alloc(100, 'junk'));
      return comm.rank === 0 ? comm.barrier() : comm.recv(new Int32Array(1), { from: 0 });
    });
    expect(outcomes[0].reason).toMatchObject({ code: 'PROTOCOL', ranks: [1] });
    expect(outcomes[1].status).toBe('rejected');
  });

  test('a reset of every connection proves no exit, so only one side goes on', async () => {
    const streams = await tapConnections();
    const outcomes = await runSettled(backend(2), async (comm) => {
      if (comm.rank === 0) for (const { to } of streams) if (!to.destroyed) to.resetAndDestroy();
      await comm.recv(new Int32Array(1), { from: 1 - comm.rank }).catch(() => {});
      return (await comm.shrink({ timeoutMs: 2000 })).size;
    });
    expect(outcomes.map(({ value, reason }) => value ?? reason.code)).toEqual([1, 'TIMEOUT']);
  });

  test('a data connection that breaks by itself is an error, not a hang', async () => {
    const streams = await tapConnections();
    const outcomes = await runSettled(backend(2), async (comm) => {
      if (comm.rank === 0) streams.find((stream) => purposeOf(stream) === 'data').to.resetAndDestroy();
      await comm.allReduce(new Float32Array(1_000_000));
    });
    expect(outcomes.map(({ reason }) => reason?.code)).toEqual(['PEER_LOST', 'PEER_LOST']);
  });

  /** Runs two ranks, and holds up the control messages of rank 1 as a few lost packets would. */
  async function runWithLateWords(program) {
    const streams = await tapConnections();
    return runSettled(backend(2), (comm) => {
      if (comm.rank === 1) {
        const { from, to } = streams.find((stream) => purposeOf(stream) === 'control');
        from.unpipe(to).pause();
        setTimeout(() => from.pipe(to), 1500);
      }
      return program(comm);
    });
  }

  test('a rank whose goodbye comes long after the end of its data connection is not lost', async () => {
    const outcomes = await runWithLateWords(async (comm) => {
      await comm.barrier();
      return comm.rank;
    });
    expect(outcomes.map(({ value, reason }) => value ?? reason.message)).toEqual([0, 1]);
  });

  test('a cause that comes long after the end of the data connection is the one that is given', async () => {
    const outcomes = await runWithLateWords(async (comm) => {
      if (comm.rank === 1) comm.abort('it has had enough');
      await comm.allReduce(new Float32Array(1_000_000));
    });
    expect(outcomes.map(({ reason }) => reason?.code)).toEqual(['ABORTED', 'ABORTED']);
  });
});

test('64 ranks work over TCP', async () => {
  const list = fc.sample(calls({ ranks: 64, maxCount: 10, dtypes: ['f32', 'bf16'] }), { numRuns: 20, unbiased: true });
  const inputs = Array.from({ length: 64 }, (_, rank) => new Float32Array(40_000).map((_, i) => Math.sin(i + rank)));
  list.push({ operation: 'allReduce', dtype: 'f32', inputs });
  await run(tcp({ ranks: 64, transport: 'tcp' }), async (comm) => {
    for (const call of list) await checkCall(comm, call);
  });
});

test('a plan moves more than 2 GiB over TCP', async () => {
  const length = 2 ** 29 + 1001;
  const marks = [0, 2 ** 28, 2 ** 29 - 1, 2 ** 29, length - 1];
  const results = await run(tcp({ ranks: 2, transport: 'tcp', engine: 'native' }), async (comm) => {
    const data = new Int32Array(length);
    for (const mark of marks) data[mark] = mark + comm.rank;
    await comm.allReduce(data);
    return marks.map((mark) => data[mark]);
  });
  expect(results).toEqual(new Array(2).fill(marks.map((mark) => 2 * mark + 1)));
});

test.each(['tcp', 'shm'])('a scan whose output is written past the cache is right over %s', async (transport) => {
  const length = 2 ** 21 + 1001;
  await run(tcp({ ranks: 3, transport, engine: 'native' }), async (comm) => {
    for (const exclusive of [false, true]) {
      for (const output of [new Int32Array(length), undefined]) {
        const data = new Int32Array(length).map((_, i) => i);
        const sums = (await comm.scan(data, { exclusive, output })).output;
        const terms = comm.rank + (exclusive ? 0 : 1);
        expect(sums.findIndex((sum, i) => sum !== terms * i)).toBe(-1);
      }
    }
  });
});

test('a world of one passes the suite without a network', async () => {
  const streams = await tapConnections();
  for (const { run } of conformance({ backend: tcp(), ranks: 1, runs: 50 })) await run();
  expect(streams).toEqual([]);
});
