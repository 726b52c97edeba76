import { InProcessCollective, run } from '@ccl/core';
import { calls, conformance } from '@ccl/testkit';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { asProcesses, checkAll, inOneProcess, intercepted } from './support.js';

const schedule = [0, 7, 1, 30, 2, 0, 63];

describe.each([
  ['5 ranks on 3 GPUs', 5, 120, inOneProcess([0, 1, 2, 0, 1], { schedule })],
  ['2 GPUs without peer access', 2, 120, inOneProcess([0, 1], { schedule, peerAccess: false })],
  ['3 processes with IPC', 3, 120, asProcesses(3, () => ({ schedule }))],
  [
    '4 processes with IPC only in pairs',
    4,
    60,
    asProcesses(4, (rank) => ({ schedule, devices: 1, firstDevice: rank >> 1, peerAccess: false })),
  ],
])('on the stand-in, %s', (_, ranks, runs, { backend, remains }) => {
  for (const { name, run } of conformance({ backend, ranks, runs })) {
    test(name, async () => {
      await run();
      expect(remains()).toEqual([]);
    });
  }
});

const onDevice = (call) => ({ ...call, style: { ...call.style, onDevice: true } });

/** Any calls, on any placement, with the streams delayed and reordered in any way. */
function orderingProperty(wrap) {
  const jobs = fc
    .array(fc.nat(2), { minLength: 2, maxLength: 6 })
    .chain((devices) =>
      fc.tuple(
        fc.constant(devices),
        fc.array(calls({ ranks: devices.length }).map(onDevice), { minLength: 1, maxLength: 3 }),
      ),
    );
  return fc.asyncProperty(jobs, fc.boolean(), fc.array(fc.nat(63)), async ([devices, list], peerAccess, schedule) => {
    const { backend, remains } = inOneProcess(devices, { peerAccess, schedule }, wrap);
    await checkAll(backend, list);
    expect(remains()).toEqual([]);
  });
}

test("however CUDA may order the streams, calls give the oracle's bits and nothing leaks", () =>
  fc.assert(orderingProperty(), { numRuns: 300 }));

test.each([
  ['lead', (device) => device === 0],
  ['other', (device) => device !== 0],
])('that property fails if the %s GPUs do not wait for events', async (_, skips) => {
  const forgetful = intercepted((name, proceed, [device]) =>
    name === 'wait' && skips(device) ? undefined : proceed(),
  );
  expect((await fc.check(orderingProperty(forgetful), { numRuns: 300, endOnFailure: true })).failed).toBe(true);
});

test('a call that needs more than its working memory goes in rounds', async () => {
  const inputs = [0, 1, 2].map((rank) => new Float64Array(2 ** 21 + 5).map((_, i) => (i % 1001) * (rank + 1)));
  const { backend, remains } = inOneProcess([0, 0, 1], { memoryBytes: 200 << 20 });
  const results = await run(backend, async (comm) => {
    const data = inputs[comm.rank].slice();
    await comm.allReduce(data, { algorithm: 'tree' });
    return data.every((value, i) => value === (i % 1001) * 6);
  });
  expect([results, remains()]).toEqual([[true, true, true], []]);
});

test('InProcessCollective is the same class on GPUs', async () => {
  await using world = await InProcessCollective.open('f32', inOneProcess([0, 1]).backend);
  const input = await world.upload([Float32Array.of(1, 2, 3), Float32Array.of(4)]);
  const { output } = await world.allToAllV(input, {
    sendCounts: [
      [1, 2],
      [1, 0],
    ],
  });
  expect(await world.download(output)).toEqual([Float32Array.of(1, 4), Float32Array.of(2, 3)]);
  expect(output.rank(1).pointer).toBeTypeOf('bigint');
});
