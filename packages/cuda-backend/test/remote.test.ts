// Ranks that join by address, as processes do.

import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { run, runSettled } from '@ccl/core';
import { warnings } from '@ccl/tcp-backend/internal';
import { describe, expect, test, vi } from 'vitest';
import { nextOfAll, startJob } from '../../tcp-backend/test/support/processes.js';
import { costOf, joinedHosts } from '../src/remote/topology.js';
import { asProcesses, failure, filled, intercepted, valuesIn } from './support.js';

const MIB = 2 ** 20;

async function sum(comm, options) {
  const buffer = await filled(comm, 600_000, comm.rank + 1);
  await comm.allReduce(buffer, options);
  return valuesIn(buffer);
}

test('each rank takes the GPU of its local rank, and starts no context on another', async () => {
  const { backend, drivers, remains } = asProcesses(3, () => ({ devices: 2 }));
  const results = await run(backend, async (comm) => [comm.device.index, comm.info.transports, await sum(comm)]);
  expect(results).toEqual([0, 1, 0].map((index) => [index, ['ipc'], [6]]));
  expect(drivers.map((driver) => driver.counts().contexts)).toEqual([[0], [1], [0]]);
  expect(remains()).toEqual([]);
});

test('processes that each see only their own GPU still use IPC, since that is found by trying', async () => {
  const { backend } = asProcesses(2, (rank) => ({ devices: 1, firstDevice: rank }));
  expect(await run(backend, (comm) => comm.info.transports)).toEqual([['ipc'], ['ipc']]);
});

test('where IPC does not work, data goes through the host, and rank 0 says so', async () => {
  const { backend, remains } = asProcesses(3, (rank) => ({ ipc: rank !== 2 }));
  const results = await run(backend, async (comm) => [comm.info.transports, await sum(comm)]);
  expect(results).toEqual([['ipc', 'staged'], ['ipc', 'staged'], ['staged']].map((links) => [links, [6]]));
  expect([...warnings]).toContainEqual(expect.stringMatching(/rank 2 cannot reach .* its memory cannot be opened/));
  expect(remains()).toEqual([]);
});

describe.each([2, 3, 4])('among %i processes', (size) => {
  // Each gives the call on blocks of `length`, and how many blocks a ring brings to each rank.
  const CALLS = {
    'allReduce in place': [2 * (size - 1), size, 0, (comm, data) => comm.allReduce(data)],
    allReduce: [2 * (size - 1), size, size, (comm, data, output) => comm.allReduce(data, { output })],
    allGather: [size - 1, 1, size, (comm, data, output) => comm.allGather(data, { output })],
    reduceScatter: [size - 1, size, 1, (comm, data, output) => comm.reduceScatter(data, { output })],
    allToAll: [size - 1, size, size, (comm, data, output) => comm.allToAll(data, { output })],
    allToAllV: [
      size - 1,
      size,
      size,
      (comm, data, output) => comm.allToAllV(data, { output, sendCounts: new Array(size).fill(data.length / size) }),
    ],
  };
  const lengths = size === 3 ? [1, 50_000, 2.25 * MIB] : [1000, (0.3 * MIB) | 0];

  test.each(Object.entries(CALLS))(
    "%s takes at most 4 launches, with no host wait between them, and a ring's bytes",
    async (_, [ringBlocks, inputBlocks, outputBlocks, call]) => {
      const waitsAtLaunch = Array.from({ length: size }, () => []);
      const wrap = (driver, rank) =>
        intercepted((name, proceed) => {
          if (name === 'launch') waitsAtLaunch[rank].push(driver.counts().hostWaits);
          return proceed();
        })(driver);
      const { backend, drivers } = asProcesses(size, undefined, { wrap });
      await run(backend, async (comm) => {
        const driver = drivers[comm.rank];
        for (const length of lengths) {
          const [data, output] = [
            await filled(comm, inputBlocks * length, 1),
            comm.device.alloc('i32', outputBlocks * length),
          ];
          // The first call makes the rank's guards.
          await call(comm, data, output);
          await comm.barrier();
          const before = driver.counts();
          waitsAtLaunch[comm.rank] = [];
          await call(comm, data, output);
          const after = driver.counts();
          expect(after.launches - before.launches).toBeLessThanOrEqual(4);
          expect(new Set(waitsAtLaunch[comm.rank]).size).toBe(1);
          expect(after.peerBytes - before.peerBytes).toBe(4 * length * ringBlocks);
          expect(after.hostBytes).toBe(before.hostBytes);
          if (length > MIB) expect(after.imports).toBe(before.imports);
        }
      });
    },
  );
});

test.each([
  ['is staged for one call, and read in place from its second', 'malloc', [5, 2, 2]],
  ['is always staged if CUDA cannot export it', 'mallocUnshareable', [5, 5, 5]],
])("another owner's memory %s", async (_, malloc, most) => {
  const length = 4.5 * MIB;
  const { backend, drivers } = asProcesses(2);
  await run(backend, async (comm) => {
    const driver = drivers[comm.rank];
    const base = driver[malloc](comm.device.index, 4 * length + 512);
    const buffer = comm.device.wrap(base + 256n, 'i32', length);
    await buffer.write(new Int32Array(length).fill(1));
    await sum(comm);
    const launches = [];
    for (const _ of most) {
      const before = driver.counts().launches;
      await comm.allReduce(buffer);
      launches.push(driver.counts().launches - before);
    }
    expect(launches.map((count) => Math.min(count, 5))).toEqual(most);
    expect(await valuesIn(buffer)).toEqual([8]);
  });
  expect(drivers.flatMap((driver) => driver.violations())).toEqual([]);
});

test('a buffer that a peer has open is freed only once that has closed it', async () => {
  const { backend, drivers, remains } = asProcesses(2);
  await run(backend, async (comm) => {
    const driver = drivers[comm.rank];
    for (let round = 0; round < 5; round++) {
      const buffer = await filled(comm, MIB, 1);
      await comm.allReduce(buffer);
      buffer.free();
      await vi.waitFor(() => expect(driver.owns(comm.rank, buffer.pointer)).toBe(false), {
        interval: 1,
        timeout: 10_000,
      });
    }
    await comm.barrier();
    expect(driver.live().filter((kind) => kind === 'import')).toHaveLength(1);
  });
  expect(remains()).toEqual([]);
});

test('between hosts, a tile is sent while the next is being made', async () => {
  // For each launch on rank 0, how many of the earlier ones the host had not yet seen finish.
  const ahead = [];
  let [first, isCounting] = [undefined, false];
  const wrap = (driver, rank) =>
    intercepted((name, proceed) => {
      if (name === 'launch' && rank === 0 && isCounting) {
        first ??= driver.counts().hostWaits;
        ahead.push(ahead.length - (driver.counts().hostWaits - first));
      }
      return proceed();
    })(driver);
  const { backend } = asProcesses(2, undefined, { wrap, transport: 'tcp' });
  await run(backend, async (comm) => {
    const buffer = await filled(comm, 4 * MIB, comm.rank + 1);
    await comm.barrier();
    isCounting = true;
    await comm.broadcast(buffer);
    if (comm.rank === 0) isCounting = false;
    expect(await valuesIn(buffer)).toEqual([1]);
  });
  expect(ahead).toHaveLength(8);
  expect(Math.max(...ahead)).toBe(1);
});

test('a host combines before it sends, and containers that share memory are one host', () => {
  const pairs = [0, 1, 2, 3].map((a) => [0, 1, 2, 3].map((b) => a !== b && a >> 1 === b >> 1));
  const hosts = joinedHosts([0, 1, 2, 3], pairs);
  expect(hosts).toEqual([0, 0, 2, 2]);
  const cost = (algorithm) => costOf({ pattern: 'allReduce', topology: { hosts } }, { algorithm, runLength: 2 });
  expect(cost('hierarchical')).toBeLessThan(cost('direct'));
});

test("only the program's own calls are published, and none of the host link's", async () => {
  const published = [];
  const listener = ({ call }) => published.push(call);
  subscribe('ccl:call:start', listener);
  await run(asProcesses(2).backend, sum);
  unsubscribe('ccl:call:start', listener);
  expect(published).toEqual(['allReduce', 'allReduce']);
});

test('a rank that has no GPU is named', async () => {
  const wrap = (driver, rank) => (rank === 1 ? { ...driver, probe: () => ({ driverVersion: 0, devices: 0 }) } : driver);
  const { backend, remains } = asProcesses(2, undefined, { wrap });
  await expect(backend.open()).rejects.toMatchObject({ code: 'UNAVAILABLE', ranks: [1] });
  expect(remains()).toEqual([]);
});

describe.each([['auto'], ['tcp']])('with transport %s', (transport) => {
  test('when any one driver call of a rank fails, every rank gets the right result or that error', async () => {
    async function program(comm) {
      const buffer = await filled(comm, MIB / 4, 1);
      await comm.allReduce(buffer);
      const { output } = await comm.allReduce(await buffer.view(0, 3).read(), { algorithm: 'ring' });
      return output[2];
    }
    const seen = new Map();
    // The first call of each function fails, then the second, the fourth and so on.
    for (let isMore = true; isMore; ) {
      const counts = new Map();
      let broken = '';
      const faulty = intercepted((name, proceed) => {
        counts.set(name, (counts.get(name) ?? 0) + 1);
        if (broken || name === 'probe' || counts.get(name) !== (seen.get(name) ?? 1) || counts.get(name) > 16)
          return proceed();
        broken = name;
        seen.set(name, 2 * counts.get(name));
        if (/^(free|destroy|close)/.test(name)) proceed();
        throw new Error(`${name} broke`);
      });
      const wrap = (driver, rank) => (rank === 1 ? faulty(driver) : driver);
      const { backend, drivers } = asProcesses(3, undefined, { wrap, transport });
      const outcomes = await runSettled(backend, program).catch((reason) => [{ reason }]);
      for (const { value, reason } of outcomes)
        expect(reason?.message ?? value, broken).toEqual(reason ? expect.stringContaining(`${broken} broke`) : 9);
      expect(
        drivers.flatMap((driver) => driver.violations()),
        broken,
      ).toEqual([]);
      isMore = broken !== '';
    }
    expect([...seen.keys()]).toEqual(
      expect.arrayContaining(['launch', 'record', 'hasHappened', 'mallocPinned', 'busId']),
    );
  });
});

test('a reader whose kernel has run does not succeed until the writer has vouched for the data', async () => {
  // The writer acts as one whose call has failed unheard: its kernel does nothing, and its event still happens.
  let isSilent = false;
  const silenced = intercepted((name, proceed) =>
    isSilent && /^(launch|hasHappened)$/.test(name) ? false : proceed(),
  );
  const { backend } = asProcesses(2, undefined, { wrap: (driver, rank) => (rank === 0 ? silenced(driver) : driver) });
  const outcomes = await runSettled(backend, async (comm) => {
    const buffer = await filled(comm, 4, comm.rank + 1);
    await comm.barrier();
    if (comm.rank === 0) {
      isSilent = true;
      return comm.send(buffer, { to: 1 });
    }
    await comm.recv(buffer, { from: 0, timeoutMs: 500 }).finally(() => {
      isSilent = false;
    });
  });
  expect(outcomes[1].reason).toMatchObject(failure('TIMEOUT', 'recv'));
});

test('a killed process is named, and the others shrink, go on and break no rule', async () => {
  const job = await startJob(3, 'cuda-kill', []);
  const [first, , last] = await nextOfAll(job);
  for (const survivor of [first, last])
    expect(survivor).toEqual({ code: 'PEER_LOST', ranks: [1], after: [4], transports: ['ipc'], violations: [] });
});
