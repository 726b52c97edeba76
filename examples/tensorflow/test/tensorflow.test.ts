import { run } from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import { programProperty } from '@ccl/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { onBoth } from '../../on-both.js';
import { demo } from '../src/demo.js';
import { train } from '../src/train.js';

test('three processes learn what one does', async () => {
  const [[alone], [shared]] = [await run(simulator({ ranks: 1 }), demo), await onBoth('tensorflow', 3, demo)];
  // A coin's loss is ln 2.
  expect(alone.loss).toBeLessThan(Math.LN2 / 2);
  expect(shared).toEqual({ loss: expect.closeTo(alone.loss, 3), norm: expect.closeTo(alone.norm, 3) });
});

test("on any number of ranks, under any schedule, all end with the same weights, which are one rank's but for rounding", async () => {
  const inputs = Array.from({ length: 11 }, (_, row) => [Math.sin(row), Math.cos(3 * row)]);
  const program = (comm) =>
    train(comm, { inputs, labels: inputs.map((_, row) => row % 3), widths: [2, 4, 3], steps: 3 });
  const [{ weights }] = await run(simulator({ ranks: 1 }), program);
  const check = (results) => {
    expect(results[0].weights).toEqual(weights.map((weight) => expect.closeTo(weight, 5)));
    for (const result of results) expect(result).toEqual(results[0]);
  };
  await fc.assert(programProperty(program, { check }), { numRuns: 25 });
});
