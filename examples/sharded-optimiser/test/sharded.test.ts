import { programProperty } from '@ccl/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { onBoth } from '../../on-both.js';
import { adam } from '../src/adam.js';
import { demo } from '../src/demo.js';
import { shardedAdam } from '../src/sharded.js';

test('three processes find the optimum', async () => {
  const [{ worstError }] = await onBoth('sharded-optimiser', 3, demo);
  expect(worstError).toBeLessThan(1e-3);
});

test.each([3, 29])(
  'with %i parameters it gives the bits of an optimiser that every rank holds whole',
  async (length) => {
    async function program(comm) {
      const [sharded, whole] = [new Float32Array(length), new Float32Array(length)];
      const [stepSharded, stepWhole] = [shardedAdam(comm, sharded), adam(whole)];
      for (let time = 0; time < 4; time++) {
        const gradient = whole.map((value, i) => value + Math.tan(i + time + 7 * comm.rank));
        await stepSharded(gradient);
        stepWhole((await comm.allReduce(gradient, { op: 'avg' })).output);
      }
      expect([sharded, whole.includes(0)]).toEqual([whole, false]);
    }
    await fc.assert(programProperty(program));
  },
);
