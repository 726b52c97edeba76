import { run } from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import { schedules } from '@ccl/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { onBoth } from '../../on-both.js';
import { demo } from '../src/demo.js';
import { greedy, sample } from '../src/sampling.js';

test('four processes choose the tokens that one rank with the whole vocabulary does', async () => {
  const [alone] = await run(simulator({ ranks: 1 }), demo);
  expect(await onBoth('sampling', 4, demo)).toEqual(new Array(4).fill(alone));
  expect(alone.sampled).not.toEqual(alone.greedy);
});

test('however the vocabulary is divided, the token is the one that the whole of it gives', async () => {
  const logit = fc.oneof(fc.integer({ min: 995, max: 1000 }), fc.constant(-Infinity));
  const shards = fc
    .array(fc.array(logit, { maxLength: 5 }), { minLength: 1, maxLength: 6 })
    .filter((all) => all.flat().some(Number.isFinite));
  const property = fc.asyncProperty(shards, fc.nat(100), schedules(), async (all, percent, schedule) => {
    const [logits, draw] = [all.flat(), (percent + 0.37) / 101];
    const weights = logits.map((each) => Math.exp(each - 1000));
    const upTo = (end) => weights.slice(0, end).reduce((sum, weight) => sum + weight, 0);
    const due = [logits.indexOf(Math.max(...logits)), weights.findIndex((_, token) => upTo(token + 1) > draw * upTo())];
    await run(simulator({ ranks: all.length, schedule }), async (comm) => {
      const shard = { firstToken: all.slice(0, comm.rank).flat().length, rows: [Float32Array.from(all[comm.rank])] };
      expect([...(await greedy(comm, shard)), ...(await sample(comm, shard, [draw]))]).toEqual(due);
    });
  });
  await fc.assert(property);
});
