import { run, runSettled } from '@ccl/core';
import { clockOf, simulator } from '@ccl/inprocess';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const ints = (length) => new Int32Array(length);
const pair = [1, 1];

/** Every call that can wait, as rank 1 makes it with rank 0 elsewhere. */
const CALLS = {
  ...Object.fromEntries(
    [
      'allReduce',
      'reduce',
      'broadcast',
      'allGather',
      'reduceScatter',
      'gather',
      'allToAll',
      'allGatherV',
      'gatherV',
      'window',
    ].map((name) => [name, ({ comm }, limits) => comm[name](ints(2), limits)]),
  ),
  scatter: ({ comm }, limits) => comm.scatter(undefined, { output: ints(1), ...limits }),
  scatterV: ({ comm }, limits) => comm.scatterV(undefined, { dtype: 'i32', ...limits }),
  allToAllV: ({ comm }, limits) => comm.allToAllV(ints(2), { sendCounts: pair, ...limits }),
  allToAllVC: ({ comm }, limits) => comm.allToAllVC(ints(2), { matrix: [pair, pair], ...limits }),
  reduceScatterV: ({ comm }, limits) => comm.reduceScatterV(ints(2), { counts: pair, ...limits }),
  barrier: ({ comm }, limits) => comm.barrier(limits),
  prepared: ({ comm }, limits) => comm.prepare('allReduce', ints(2), limits).start(),
  broadcastArray: ({ comm }, limits) => comm.broadcastArray(undefined, limits),
  broadcastObject: ({ comm }, limits) => comm.broadcastObject(undefined, limits),
  allGatherObject: ({ comm }, limits) => comm.allGatherObject(1, limits),
  send: ({ comm }, limits) => comm.send(ints(1), { to: 0, ...limits }),
  recv: ({ comm }, limits) => comm.recv(ints(1), { from: 0, ...limits }),
  batch: ({ comm }, limits) => comm.batch([{ send: ints(1), to: 0 }], limits),
  sendArray: ({ comm }, limits) => comm.sendArray({ dtype: 'i32', shape: [1], data: ints(1) }, { to: 0, ...limits }),
  recvArray: ({ comm }, limits) => comm.recvArray({ from: 'any', ...limits }),
  split: ({ comm }, limits) => comm.split({ color: 0, ...limits }),
  subgroup: ({ comm }, limits) => comm.subgroup([0, 1], limits),
  'window.wait': ({ window }, limits) => window.wait(0, limits),
  'window.close': ({ window }, limits) => window.close(limits),
  agree: ({ comm }, limits) => comm.agree(true, limits),
  shrink: ({ comm }, limits) => comm.shrink(limits),
};

async function errorOf(call) {
  let release = () => {};
  const released = new Promise((resolve) => (release = resolve));
  const [, { reason }] = await runSettled(simulator({ ranks: 2 }), async (comm) => {
    const window = await comm.window(ints(1));
    await (comm.rank === 0
      ? comm.recv(ints(1), { from: null, tag: 7 }).then(() => released)
      : call({ comm, window }).finally(release));
  });
  return reason;
}

describe.concurrent.each(Object.entries(CALLS))('%s', (name, call) => {
  test('times out, naming the rank that never arrived', async () => {
    const error = await errorOf((parts) => call(parts, { timeoutMs: 100 }));
    const text = /agree|shrink/.test(name)
      ? 'rank 0 did not arrive'
      : 'rank 0 never arrived (last call: recv(i32 × 1, from null, tag 7))';
    expect(error).toMatchObject({ code: 'TIMEOUT', ranks: [0], message: expect.stringContaining(text) });
  });

  test.each(['before', 'after'])('is ended by a signal that fires %s it is issued', async (when) => {
    const controller = new AbortController();
    const error = await errorOf((parts) => {
      if (when === 'before') controller.abort('bored');
      else setTimeout(() => controller.abort('bored'), 5);
      return call(parts, { signal: controller.signal, timeoutMs: Infinity });
    });
    expect(error).toMatchObject({ code: 'ABORTED', ranks: [1], message: expect.stringContaining('bored') });
  });
});

test('calls that share a timer each end at their own deadline', async () => {
  const property = fc.asyncProperty(
    fc.array(fc.integer({ min: 1, max: 5000 }), { maxLength: 40 }),
    async (timeouts) => {
      const [endsMs] = await run(simulator({ ranks: 2 }), async (comm) => {
        const clock = clockOf(comm);
        if (comm.rank === 1) return clock.compute(6000);
        const receives = timeouts.map((timeoutMs) => comm.recv(ints(1), { from: 1, timeoutMs }));
        return Promise.all(receives.map((receive) => receive.catch(() => clock.now())));
      });
      // Each turn of the simulator counts for a little time on deadlines, but not on the clock.
      for (const [index, endMs] of endsMs.entries()) expect(Math.abs(endMs - timeouts[index])).toBeLessThan(5);
    },
  );
  await fc.assert(property);
});

test('agree ends within two seconds of its deadline, though its peers fall silent one after another', async () => {
  const timeoutMs = 1000;
  // Each of these ranks stalls after one more announcement than the last, so the others find them out one by one.
  const stragglers = [1, 2, 3, 4];
  const faults = stragglers.map((rank) => ({ kind: 'stall', rank, step: 8 * rank, ms: 60_000 }));
  const outcomes = await runSettled(simulator({ ranks: 9, faults }), async (comm) => {
    const clock = clockOf(comm);
    await comm.agree(true, { timeoutMs: stragglers.includes(comm.rank) ? 100_000 : timeoutMs }).catch(() => {});
    return clock.now();
  });
  const endsMs = outcomes.flatMap(({ value }, rank) => (stragglers.includes(rank) ? [] : [value]));
  expect(Math.max(...endsMs)).toBeGreaterThan(timeoutMs + 1000);
  expect(Math.max(...endsMs)).toBeLessThanOrEqual(timeoutMs + 2000);
});
