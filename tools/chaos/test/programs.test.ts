// Whole random programs against a model: every call settles, and none resolves with a wrong value.

import { run } from '@ccl/core';
import { cudaOn } from '@ccl/cuda-backend/internal';
import { absence, standIn } from '@ccl/cuda-stand-in';
import { simulator } from '@ccl/inprocess';
import { tcp } from '@ccl/tcp-backend';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { asProcesses } from '../../../packages/cuda-backend/test/ranks.js';
import { environmentOf, LINKS, nextOfAll, startJob } from '../../../packages/tcp-backend/test/support/processes.js';
import { PATIENCE_MS, play, scripts } from '../dist/programs.js';

const ranks = fc.integer({ min: 2, max: 5 });
const timeoutMs = PATIENCE_MS;
const scale = Number(process.env.CCL_TEST_SCALE ?? 1);

/** `backends` draws them. Only a run on the simulator is sure to repeat, so only that is shrunk. */
function check(backends, numRuns, isReal) {
  const property = fc.asyncProperty(backends, scripts(), async ({ backend }, script) => {
    await run(backend(), (comm) => play(comm, script, isReal));
  });
  return fc.assert(property, { numRuns: numRuns * scale, endOnFailure: isReal });
}

const drawn = (options, make) => fc.record(options).map((values) => ({ ...values, backend: () => make(values) }));

test('on the simulator, under any schedule', () => {
  const options = { ranks, schedule: fc.array(fc.nat(20), { size: 'large' }), eager: fc.constantFrom(false, 'drawn') };
  return check(
    drawn(options, (values) => simulator({ ...values, timeoutMs })),
    250,
    false,
  );
});

test("on CUDA's stand-in", ({ skip }) => {
  skip(absence !== undefined, absence);
  const on = ({ ranks }) =>
    cudaOn(() => standIn({ devices: ranks }), { devices: [...new Array(ranks).keys()], timeoutMs });
  return check(drawn({ ranks }, on), 40, true);
});

test("on CUDA's stand-in, with IPC between all ranks or some", ({ skip }) => {
  skip(absence !== undefined, absence);
  const options = { ranks, schedule: fc.array(fc.nat(63)), peerAccess: fc.boolean() };
  const on = ({ ranks, ...rest }) => asProcesses(ranks, () => ({ devices: 2, ...rest }), { timeoutMs }).backend;
  return check(drawn(options, on), 40, true);
});

describe.each(Object.entries(LINKS))('over %s', (_, link) => {
  test('in one process', () =>
    check(
      drawn({ ranks }, (values) => tcp({ ...values, ...link, timeoutMs })),
      50,
      true,
    ));

  test('across three processes', async () => {
    const args = [fc.readConfigureGlobal().seed, 50 * scale];
    const job = await startJob(3, '../../../../tools/chaos/test/programs/scripts', args, environmentOf(link));
    expect(await nextOfAll(job)).toEqual([[], [], []]);
  });
});

const withOverride = (comm, name, replace) =>
  new Proxy(comm, { get: (target, key) => (key === name ? replace : Reflect.get(target, key)) });

test.each([
  [
    'a wrong value',
    /element \d+ of/,
    'batch',
    (comm) => (items, limits) => comm.batch(items, limits).then(() => items[1].recv.fill?.(7)),
  ],
  [
    'a call that never comes',
    /DEADLOCK/,
    'barrier',
    (comm) => (options) =>
      comm.rank === 0 ? comm.barrier(options) : comm.recv(new Int8Array(1), { from: 0, tag: -2 }),
  ],
  [
    'a wrong argument that is let through',
    /INVALID_ARGUMENT was due/,
    'broadcast',
    (comm) => (data, options) => comm.broadcast(data, { ...options, root: options.root % comm.size }),
  ],
])('the model finds %s', async (_, problem, name, breakOn) => {
  const property = fc.asyncProperty(scripts(), async ({ lines }) => {
    await run(simulator({ ranks: 2 }), (comm) => play(withOverride(comm, name, breakOn(comm)), { lines }, false));
  });
  expect(`${(await fc.check(property, { endOnFailure: true })).errorInstance}`).toMatch(problem);
});
