import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BUGS } from '../src/bugs.js';

const short = expect.toSatisfy((list) => list.length <= 12);
const WRONG_RESULT = /returning false/;

describe.each([
  ['a rank-dependent branch', { ranks: 4, schedule: [], faults: [] }, /ranks 0-2 have allReduce.*rank 3 has barrier/],
  ['buckets in different orders', { ranks: 2, schedule: [], faults: [] }, WRONG_RESULT],
  ['a missing await', { ranks: 1, schedule: [], faults: [] }, WRONG_RESULT],
  ['send before receive', { ranks: 2, schedule: [], faults: [] }, /cycle 0 → 1 → 0:\n.*send.* at .*send-first.ts:11:/],
  ["a race on from: 'any'", { ranks: 3, schedule: [expect.any(Number)], faults: [] }, WRONG_RESULT],
  [
    'recovery without agree',
    { ranks: expect.toBeOneOf([3, 4]), schedule: short, faults: [expect.objectContaining({ kind: 'crash' })] },
    WRONG_RESULT,
  ],
])('%s', (name, smallest, message) => {
  test('fails its property, and shrinks to a small case', async () => {
    const { counterexample, errorInstance } = await fc.check(BUGS[name].faulty, { numRuns: 1000 });
    expect(counterexample).toEqual([smallest]);
    expect(errorInstance.message).toMatch(message);
  });

  test('passes once it is fixed', () => fc.assert(BUGS[name].fixed, { numRuns: 500 }));
});
