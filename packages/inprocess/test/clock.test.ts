import { run } from '@ccl/core';
import { algorithmsFor, PATTERNS } from '@ccl/core/internal';
import { clockOf, model, simulator } from '@ccl/inprocess';
import { tcp } from '@ccl/tcp-backend';
import { describe, expect, test } from 'vitest';
import { Predictor } from '../src/clock/predictor.js';
import { place } from '../src/topology/placement.js';

/** A megabyte takes a millisecond on any link, after 10 µs. */
const link = { latency: '10 us', bandwidth: '1 GB/s' };
const oneNode = { devicesPerNode: 8, fabric: link };
const megabytes = (count) => new Uint8Array(count * 1e6);
const near = (ms) => expect.closeTo(ms, 1);

const timesOf = (ranks, topology, program, options = {}) =>
  run(simulator({ ranks, topology, ...options }), async (comm) => {
    await program(comm, clockOf(comm));
    return clockOf(comm).now();
  });

describe('virtual time', () => {
  test("a ring's is that of its bytes, and for nothing to send that of its hops", async () => {
    const ring = (data) => (comm) => comm.allReduce(data(), { dtype: 'u8', algorithm: 'ring' });
    expect(
      await timesOf(
        4,
        oneNode,
        ring(() => megabytes(4)),
      ),
    ).toEqual(new Array(4).fill(near(6)));
    expect(
      Math.max(
        ...(await timesOf(
          4,
          oneNode,
          ring(() => megabytes(0)),
        )),
      ),
    ).toBeCloseTo(0.06, 6);
  });

  test('transfers to one rank share its port, and those between other pairs do not', async () => {
    const gather = (comm) => comm.gather(megabytes(1), { algorithm: 'direct' });
    const inPairs = (comm) =>
      comm.rank % 2 === 0
        ? comm.send(megabytes(1), { to: comm.rank + 1 })
        : comm.recv(megabytes(1), { from: comm.rank - 1 });
    expect((await timesOf(4, oneNode, gather))[0]).toEqual(near(3));
    expect(await timesOf(4, oneNode, inPairs)).toEqual(new Array(4).fill(near(1)));
  });

  test("a node's ranks share its network ports, across communicators too", async () => {
    const topology = { devicesPerNode: 2, fabric: { ...link, bandwidth: '1 TB/s' }, network: link };
    const across = async (comm) => (await comm.subgroup([comm.rank % 2, (comm.rank % 2) + 2])).broadcast(megabytes(1));
    expect(Math.max(...(await timesOf(4, topology, across)))).toEqual(near(2));
    expect(Math.max(...(await timesOf(4, { ...topology, network: { ...link, ports: 2 } }, across)))).toEqual(near(1));
  });

  test('compute overlaps a pending call, and adds to one that is awaited first', async () => {
    const call = (comm) => comm.allGather(megabytes(2));
    expect(
      await timesOf(2, oneNode, (comm, clock) => Promise.all([call(comm), clock.compute(1), clock.compute(2)])),
    ).toEqual([near(3), near(3)]);
    expect(await timesOf(2, oneNode, (comm, clock) => call(comm).then(() => clock.compute(3)))).toEqual([
      near(5),
      near(5),
    ]);
  });

  test('a straggler holds up every rank, and a slow link multiplies its transfers', async () => {
    const step = (comm, clock) =>
      comm
        .barrier()
        .then(() => clock.compute(10))
        .then(() => comm.allGather(megabytes(1)));
    const under = (fault) => timesOf(2, oneNode, step, { faults: [fault] });
    expect(await under({ kind: 'slow', rank: 1, factor: 3 })).toEqual([near(31), near(31)]);
    expect(await under({ kind: 'slowLink', ranks: [0, 1], factor: 2 })).toEqual([near(12), near(12)]);
  });

  test('compute can outlast a deadline', async () => {
    const program = (comm, clock) => clock.compute(5000 * comm.rank).then(() => comm.barrier({ timeoutMs: 4000 }));
    await expect(timesOf(2, oneNode, program)).rejects.toMatchObject({ code: 'TIMEOUT', ranks: [1] });
  });

  test('on a real backend compute costs nothing', async () => {
    await run(tcp(), (comm) => clockOf(comm).compute(1e9));
  });
});

test("'auto' follows the topology, and the ranks learn their places on it", async () => {
  const chosen = (topology, length) =>
    run(simulator({ ranks: 8, topology }), async (comm) => [
      comm.localRank,
      (await comm.allReduce(new Float32Array(length))).stats.algorithm,
    ]);
  const slowNetwork = { preset: 'pcie', nodes: 2 };
  expect((await chosen(slowNetwork, 100_000))[6]).toEqual([2, 'hierarchical']);
  expect((await chosen('ethernet', 100_000))[6]).toEqual([0, 'direct']);
  expect((await chosen({ preset: 'ethernet', network: { overhead: '100 us' } }, 1))[6]).toEqual([0, 'butterfly']);
});

describe.each(PATTERNS.filter((pattern) => pattern !== 'barrier'))('a prediction of %s', (pattern) => {
  test('is the time that the simulator takes with real values, by each algorithm', async () => {
    const [ranks, count, topology] = [6, 5000, { preset: 'dgx-a100', nodes: 3 }];
    const length = /catter|ToAll/.test(pattern) ? ranks * count : count;
    for (const algorithm of ['auto', ...algorithmsFor(pattern)]) {
      const times = await timesOf(ranks, topology, (comm) => comm[pattern](new Float32Array(length), { algorithm }));
      expect(1000 * Math.max(...times)).toBeCloseTo(
        model({ topology, ranks }).predict(pattern, { count, algorithm }).us,
        6,
      );
    }
  });

  test.each([8, 6])("that executes one of %i nodes' plans is close to one that executes all", (nodes) => {
    const { hardware, hosts } = place({ preset: 'dgx-h100', nodes }, undefined);
    for (const algorithm of algorithmsFor(pattern)) {
      for (const count of [4, 2 ** 24]) {
        const collective = { pattern, algorithm, count, dtype: 'f32', root: 0, divide: true, runLength: 8 };
        const [folded, exact] = [0, Infinity].map((most) =>
          Math.max(...new Predictor(hardware, hosts, most).endsUs(collective)),
        );
        expect.soft(Math.abs(folded / exact - 1), `${algorithm} ${count} ${folded} ${exact}`).toBeLessThan(0.1);
      }
    }
  });
});

test('a large job that leaves its last node part empty is predicted as if that were full', () => {
  const timeOf = (ranks) => model({ topology: 'dgx-h100', ranks }).predict('allReduce', { count: 2 ** 24 }).us;
  expect(timeOf(1001)).toBe(timeOf(1008));
});

test('a prediction needs no buffers, and a large one is bound by the network', () => {
  const { us, algorithm } = model({ topology: 'ethernet', ranks: 1024 }).predict('allReduce', { count: 2 ** 32 });
  const wireUs = (2 * (1023 / 1024) * 2 ** 34) / (23_500 / 8);
  expect([us / wireUs, algorithm]).toEqual([expect.closeTo(1, 2), expect.any(String)]);
});
