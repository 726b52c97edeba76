import { InProcessCollective, run } from '@ccl/core';
import { calls, conformance } from '@ccl/testkit';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkAll, intercepted, onTestDriver } from './support.js';

describe.each([
  ['5 ranks on 3 GPUs', [0, 1, 2, 0, 1], true],
  ['2 GPUs without peer access', [0, 1], false],
])('on the test driver, %s', (_, devices, peerAccess) => {
  const { backend, leaks } = onTestDriver(devices, { peerAccess, schedule: [0, 7, 1, 30, 2, 0, 63] });
  for (const { name, run } of conformance({ backend, ranks: devices.length, runs: 120 })) {
    test(name, async () => {
      await run();
      expect(leaks()).toEqual([]);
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
    const { backend, leaks } = onTestDriver(devices, { peerAccess, schedule }, wrap);
    await checkAll(backend, list);
    expect(leaks()).toEqual([]);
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
  const { backend, drivers } = onTestDriver([0, 0, 1], { memoryBytes: 200 << 20 });
  const results = await run(backend, async (comm) => {
    const data = inputs[comm.rank].slice();
    await comm.allReduce(data, { algorithm: 'tree' });
    return data.every((value, i) => value === (i % 1001) * 6);
  });
  expect([results, drivers[0].live.size]).toEqual([[true, true, true], 0]);
});

test('InProcessCollective is the same class on GPUs', async () => {
  await using world = await InProcessCollective.open('f32', onTestDriver([0, 1]).backend);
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
