import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { run, runSettled } from '@ccl/core';
import { threadJob, threads } from '@ccl/thread-backend';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { survive } from './programs/sundry.js';
import { allHere, programUrl } from './support.js';

test('a worker that is terminated at any moment is lost, and the others go on with right results', () =>
  fc.assert(
    fc.asyncProperty(fc.nat(2), fc.nat(80), async (victim, delayMs) => {
      const job = threadJob({ ranks: 3, timeoutMs: 30_000 });
      const workers = job.handles.map((handle) =>
        new Worker(programUrl('busy'), { workerData: handle }).on('exit', () => job.lost(handle.rank)),
      );
      await Promise.all(workers.map((worker) => once(worker, 'message')));
      const reports = workers
        .filter((_, rank) => rank !== victim)
        .map(async (worker) => (await once(worker, 'message'))[0]);
      await sleep(delayMs);
      await workers[victim].terminate();
      const expected = { ranks: [victim], left: [0, 1, 2].filter((rank) => rank !== victim) };
      expect(await Promise.all(reports)).toEqual([expected, expected]);
    }),
    { numRuns: 25, endOnFailure: true },
  ));

test('a rank that is lost before it opens is lost to the first call, with the cause', async () => {
  const job = threadJob({ ranks: 3 });
  const running = [0, 2].map(async (rank) => (await run(threads(job.handles[rank]), survive))[0]);
  job.lost(1, new Error('the pool had no worker'));
  const expected = {
    code: 'PEER_LOST',
    ranks: [1],
    message: expect.stringContaining('the pool had no worker'),
    sum: 2,
  };
  expect(await Promise.all(running)).toMatchObject([expected, expected]);
  await expect(threads(job.handles[1]).open()).rejects.toThrow('rank 1 is lost for good: the pool had no worker');
});

test('a rank that is reported lost while it runs has no result', async () => {
  const job = threadJob({ ranks: 2 });
  const program = async (comm) => {
    await comm.agree(true);
    if (comm.rank === 0) job.lost(1);
    return comm.recv(new Int8Array(1), { from: 1 - comm.rank }).catch(({ code }) => code);
  };
  const outcomes = await Promise.all(
    job.handles.map(async (handle) => (await runSettled(threads(handle), program))[0]),
  );
  expect(outcomes).toMatchObject([
    { value: 'PEER_LOST' },
    { reason: { message: expect.stringContaining('rank 1 was reported lost') } },
  ]);
});

test('opening names the ranks that do not come, and the job can be opened again once they do', async () => {
  const backend = allHere({ ranks: 3 });
  const [first, ...late] = backend.handles;
  await expect(threads(first, { timeoutMs: 30 }).open()).rejects.toMatchObject({
    code: 'RENDEZVOUS',
    ranks: [1, 2],
    message: expect.stringContaining('ranks 1-2 did not open within 30 ms'),
  });
  const codes = late.map((handle) => run(threads(handle), (comm) => comm.barrier()).catch(({ code }) => code));
  expect(await Promise.all(codes)).toEqual(['PEER_LOST', 'PEER_LOST']);
  expect(await run(backend, async (comm) => (await comm.allReduce(Int8Array.of(2))).output[0])).toEqual([6, 6, 6]);
});

test('a handle that is open cannot be opened again, and nothing else is a handle', async () => {
  const job = threadJob({ ranks: 1 });
  await run(threads(job.handles[0]), () =>
    expect(threads(job.handles[0]).open()).rejects.toThrow('rank 0 is already open'),
  );
  for (const wrong of [undefined, null, job, job.handles, { rank: 0, ranks: 1 }])
    await expect(threads(wrong).open()).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  expect(() => job.lost(1)).toThrow('rank must be an integer from 0 to 0, not 1');
});

test("a waiting rank's timers keep firing, and its thread sleeps in between", async () => {
  const [own, other] = threadJob({ ranks: 2 }).handles;
  const code = `Promise.all([import('${import.meta.resolve('@ccl/core')}'), import('${import.meta.resolve('@ccl/thread-backend')}')]).then(
    ([{ run }, { threads }], { handle, gate } = require('node:worker_threads').workerData) =>
      run(threads(handle), (comm) => Atomics.wait(gate, 0, 0) && comm.barrier()))`;
  const gate = new Int32Array(new SharedArrayBuffer(4));
  const exited = once(new Worker(code, { eval: true, workerData: { handle: other, gate } }), 'exit');
  await run(threads(own), async (comm) => {
    const waiting = comm.barrier();
    const before = performance.eventLoopUtilization();
    for (let tick = 0; tick < 20; tick++) await sleep(10);
    // An event loop that spins is never idle.
    expect(performance.eventLoopUtilization(before).idle).toBeGreaterThan(0);
    Atomics.store(gate, 0, 1);
    Atomics.notify(gate, 0);
    await waiting;
  });
  expect(await exited).toEqual([0]);
});
