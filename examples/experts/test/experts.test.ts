import { run } from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import { schedules } from '@ccl/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { onBoth } from '../../on-both.js';
import { demo } from '../src/demo.js';
import { mix } from '../src/experts.js';

test('four processes serve every token twice, in uneven shares', async () => {
  const served = (await onBoth('experts', 4, demo)).map((result) => result.served);
  expect([served.reduce((sum, count) => sum + count), new Set(served).size > 1]).toEqual([4 * 500 * 2, true]);
});

test('however tokens are routed, each gets the sum that its experts would give it at home', async () => {
  const token = (ranks) =>
    fc.record({ features: fc.tuple(fc.nat(99), fc.nat(99)), experts: fc.uniqueArray(fc.nat(ranks - 1)) });
  const batches = fc
    .integer({ min: 1, max: 6 })
    .chain((ranks) => fc.array(fc.array(token(ranks)), { minLength: ranks, maxLength: ranks }));
  const answer = (expert, value) => value * 10 + expert;
  const property = fc.asyncProperty(batches, schedules(), async (all, schedule) => {
    await run(simulator({ ranks: all.length, schedule }), async (comm) => {
      const own = all[comm.rank];
      const routes = own.flatMap(({ experts }, token) =>
        experts.map((expert) => ({ token, expert, weight: expert + 1 })),
      );
      const tokens = own.map(({ features }) => Float32Array.from(features));
      expect(await mix(comm, tokens, routes, 2, (rows) => rows.map((value) => answer(comm.rank, value)))).toEqual(
        own.map(({ features, experts }) =>
          Float32Array.from(features, (value) =>
            experts.reduce((sum, expert) => sum + (expert + 1) * answer(expert, value), 0),
          ),
        ),
      );
    });
  });
  await fc.assert(property);
});
