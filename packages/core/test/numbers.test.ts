// What stands in for a call's description: its fingerprint, and the range of sizes that shares its algorithm.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ALGORITHMS } from '../src/algorithms/algorithm.js';
import { CALL_NAMES, describe } from '../src/backend/descriptor.js';
import { fingerprintOf } from '../src/backend/fingerprint.js';
import { DTYPES } from '../src/data/dtype.js';
import { REDUCE_OPS } from '../src/data/reduction.js';
import { PATTERNS } from '../src/plan/pattern.js';
import { select, sizesAlike } from '../src/select/select.js';

const FIELDS = {
  call: fc.constantFrom(...CALL_NAMES),
  dtype: fc.constantFrom(...DTYPES),
  outputDtype: fc.constantFrom(undefined, 'f32', 'bool'),
  op: fc.constantFrom(undefined, ...REDUCE_OPS),
  count: fc.oneof(fc.nat(3), fc.constantFrom(2 ** 31, 2 ** 32, 2 ** 32 + 1), fc.maxSafeNat()),
  digest: fc.option(fc.bigInt(0n, 2n ** 64n - 1n), { nil: undefined }),
  rowLength: fc.option(fc.integer({ min: 2 }), { nil: undefined }),
  root: fc.nat(65_535),
  algorithm: fc.constantFrom(undefined, ...ALGORITHMS),
  label: fc.option(fc.string(), { nil: undefined }),
};

test('descriptors that differ in any one field have different fingerprints, and equal ones the same', () => {
  const change = fc.oneof(
    ...Object.entries(FIELDS).map(([name, values]) => values.map((value) => ({ [name]: value }))),
  );
  const property = fc.property(fc.record(FIELDS), change, (first, changed) => {
    const second = { ...first, ...changed };
    expect(fingerprintOf(first) === fingerprintOf(second)).toBe(describe(first) === describe(second));
  });
  fc.assert(property, { numRuns: 5000 });
});

test('selection is the same throughout the sizes that are said to be alike', () => {
  const sizes = fc.tuple(fc.nat(26), fc.integer({ min: -1, max: 1 })).map(([power, step]) => 2 ** power + step);
  const job = fc.tuple(fc.integer({ min: 1, max: 70 }), fc.constantFrom(1, 2, 4, 128), fc.option(sizes));
  const property = fc.property(
    fc.constantFrom(...PATTERNS),
    job,
    sizes,
    sizes,
    (pattern, [size, perHost, tuned], bytes, other) => {
      const hosts = Array.from({ length: size }, (_, rank) => Math.floor(rank / perHost));
      const rules = { [pattern]: [{ upToBytes: tuned, algorithm: 'direct', divide: true }] };
      const topology = { hosts, sharedMemory: perHost >= size, tuned: tuned === null ? undefined : { size, rules } };
      const facts = { pattern, bytes, size, root: 0, topology };
      const [least, most] = sizesAlike(facts);
      expect(least <= bytes && bytes <= most).toBe(true);
      for (const near of [least, Math.min(most, 2 ** 40), Math.min(Math.max(other, least), most)])
        expect(select('auto', { ...facts, bytes: near })).toEqual(select('auto', facts));
    },
  );
  fc.assert(property, { numRuns: 3000 });
});
