// Ranks that join by address. They share this process, so their link is the staged one; the bundle's test covers IPC.

import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { run } from '@ccl/core';
import { cudaOn, TestDriver } from '@ccl/cuda-backend/internal';
import { expect, test } from 'vitest';
import { freePort } from '../../tcp-backend/test/support/processes.js';
import { intercepted } from './support.js';

async function job(drivers, program) {
  const address = `127.0.0.1:${await freePort()}`;
  const start = (driver, rank) =>
    run(
      cudaOn(() => driver, { rank, size: drivers.length, address, timeoutMs: 20_000 }),
      program,
    );
  return (await Promise.allSettled(drivers.map(start))).map(({ value, reason }) => reason ?? value[0]);
}

async function sum(comm) {
  const buffer = comm.device.alloc('i32', 600_000);
  await buffer.write(new Int32Array(600_000).fill(comm.rank + 1));
  await comm.allReduce(buffer, { algorithm: 'ring' });
  return (await buffer.read()).at(-1);
}

test('each rank takes the GPU of its local rank', async () => {
  const drivers = [0, 1, 2].map(() => new TestDriver({ devices: 2 }));
  const results = await job(drivers, async (comm) => [comm.device.index, await sum(comm)]);
  expect(results).toEqual([
    [0, 6],
    [1, 6],
    [0, 6],
  ]);
  expect(drivers.map(({ live }) => live.size)).toEqual([0, 0, 0]);
});

test("only the program's own calls are published, and none of the host link's", async () => {
  const published = [];
  const listener = ({ call }) => published.push(call);
  subscribe('ccl:call:start', listener);
  await job([new TestDriver(), new TestDriver()], sum);
  unsubscribe('ccl:call:start', listener);
  expect(published).toEqual(['allReduce', 'allReduce']);
});

test('a rank that has no GPU is named to all', async () => {
  const blind = Object.assign(new TestDriver(), { probe: () => ({ driverVersion: 0, devices: 0 }) });
  for (const error of await job([new TestDriver(), blind], sum))
    expect(error).toMatchObject({ code: 'UNAVAILABLE', ranks: [1] });
});

test.each(['createStream', 'busId', 'mallocPinned', 'combine', 'copy', 'hasHappened'])(
  'a failure of %s on one rank reaches the others, naming it',
  async (name) => {
    const drivers = [0, 1, 2].map(() => new TestDriver());
    const faulty = intercepted((called, proceed) => {
      if (called === name) throw new Error(`${name} broke`);
      return proceed();
    });
    const errors = await job([drivers[0], faulty(drivers[1]), drivers[2]], (comm) =>
      comm.allReduce(new Int32Array(600_000), { algorithm: 'ring' }),
    );
    for (const error of errors)
      expect(error).toMatchObject({ code: 'DEVICE', ranks: [1], message: expect.stringContaining(`${name} broke`) });
    expect(drivers.map(({ live }) => live.size)).toEqual([0, 0, 0]);
  },
);
