import { run } from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import fc from 'fast-check';
import { describe, test } from 'vitest';
import { calls, checkCall, conformance } from '../src/index.js';

describe.each([1, 2, 3, 5])('conformance on %i simulated ranks', (ranks) => {
  const options = { backend: simulator({ ranks }), ranks, detectsDeadlock: true, large: ranks === 3, runs: 120 };
  for (const { name, run } of conformance(options)) test(name, run);
});

describe.each([undefined, { preset: 'dgx-a100', nodes: 2 }])(
  'conformance under a long schedule, on the topology %j',
  (topology) => {
    const schedule = Array.from({ length: 3000 }, (_, index) => (index * index + 3 * index) % 11);
    const options = { backend: simulator({ ranks: 5, schedule, topology }), ranks: 5, detectsDeadlock: true, runs: 40 };
    for (const { name, run } of conformance(options)) test(name, run);
  },
);

test("any call on any number of ranks, under any schedule, gives the oracle's bits", async () => {
  const anyCall = fc.integer({ min: 1, max: 12 }).chain((ranks) => calls({ ranks }));
  const [schedules, eagers] = [fc.array(fc.nat(), { size: 'medium' }), fc.constantFrom(false, 'drawn')];
  const property = fc.asyncProperty(anyCall, schedules, eagers, async (call, schedule, eager) => {
    await run(simulator({ ranks: call.inputs.length, schedule, eager }), (comm) => checkCall(comm, call));
  });
  await fc.assert(property, { numRuns: 2000 });
});

describe.each([
  ['always', []],
  ['now and then', Array.from({ length: 3000 }, (_, index) => (index * index + 5 * index + (index >> 2)) % 11)],
])('conformance where sends are eager and calls finish inline %s', (_, schedule) => {
  const backend = simulator({ ranks: 5, schedule, eager: 'drawn' });
  // Whether ranks that all send first get through depends on the draw.
  const tests = conformance({ backend, ranks: 5, runs: 40 }).filter(
    ({ name }) => schedule.length === 0 || !/send first/.test(name),
  );
  for (const { name, run } of tests) test(name, run);
});
