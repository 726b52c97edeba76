import { run } from '@ccl/core';
import { calls, checkCall, conformance } from '@ccl/testkit';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { NODE_VERSIONS, nodeOf, OTHER_RUNTIMES } from '../../tcp-backend/test/support/runtimes.js';
import { everySmallFloat } from '../../tcp-backend/test/support/small-floats.js';
import { allHere, output } from './support.js';

async function expectSuite(ranks, runtime) {
  const ran = conformance({ backend: allHere({ ranks }), ranks }).length;
  expect(JSON.parse(await output('conformance-job', [ranks], runtime))).toEqual(
    new Array(ranks).fill({ ran, failures: [] }),
  );
}

describe('with 5 ranks on one thread', () => {
  for (const { name, run } of conformance({
    backend: allHere({ ranks: 5, heapBytes: '3G' }),
    ranks: 5,
    runs: 120,
    large: true,
  }))
    test(name, run);
});

test('the whole suite passes on 5 threads, of which the main thread is one', () => expectSuite(5));

test.for(NODE_VERSIONS)('the whole suite passes on 2 threads of Node %i', (version, context) =>
  expectSuite(2, nodeOf(context, version)),
);

test.for(Object.keys(OTHER_RUNTIMES))('the whole suite passes on 2 threads of %s', (name, context) =>
  expectSuite(2, OTHER_RUNTIMES[name](context)),
);

const checkAll = (ranks, list) =>
  run(allHere({ ranks }), async (comm) => {
    for (const call of list) await checkCall(comm, call);
  });

test("any call on any number of ranks gives the oracle's bits", () =>
  fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 12 }).chain((ranks) => fc.array(calls({ ranks, extended: true }), { minLength: 1 })),
      async (list) => void (await checkAll(list[0].inputs.length, list)),
    ),
    { numRuns: 30 },
  ));

describe('the kernels match the oracle', () => {
  test('on random reductions', () =>
    checkAll(
      3,
      fc.sample(calls({ ranks: 3, operations: ['allReduce', 'reduceScatter'], maxCount: 700 }), {
        numRuns: 1500,
        unbiased: true,
      }),
    ));

  test('on every value of every small float', () => checkAll(2, everySmallFloat()));
});

test('it says what it is', async () => {
  const [info] = await run(allHere({ ranks: 2 }), (comm) => comm.info);
  expect(info).toEqual({ backend: 'threads', engine: 'wasm', transports: ['shm'] });
});
