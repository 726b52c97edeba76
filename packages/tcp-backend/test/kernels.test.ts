import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { calls, checkCall, conformance } from '@ccl/testkit';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { needs } from './support/needs.js';
import { everySmallFloat } from './support/small-floats.js';

const require = createRequire(import.meta.url);
const ADDON = require.resolve('../build/Release/ccl.node');

async function checkAll(ranks, list, transport = 'shm') {
  await run(tcp({ ranks, transport }), async (comm) => {
    for (const call of list) await checkCall(comm, call);
  });
}

describe.each(require(ADDON).simd)('the %s kernels', (simd) => {
  beforeEach(() => void vi.stubEnv('CCL_SIMD', simd));
  afterEach(() => void vi.unstubAllEnvs());

  for (const ranks of [2, 3]) {
    const extremes = conformance({ backend: tcp({ ranks, engine: 'native' }), ranks }).find(({ name }) =>
      name.includes('extreme values'),
    );
    test(`match the oracle on every pair of extreme values, on ${ranks} ranks`, extremes.run);
  }

  test('match the oracle on random reductions', () =>
    checkAll(
      3,
      fc.sample(calls({ ranks: 3, operations: ['allReduce', 'reduceScatter'], maxCount: 700 }), {
        numRuns: 800,
        unbiased: true,
      }),
    ));

  test('match the oracle on every value of every small float', () => checkAll(2, everySmallFloat()));

  test.each(['tcp', 'shm'])('match the oracle on outputs that are written past the cache, over %s', (transport) => {
    const inputs = [1, 2].map((rank) => new Float64Array(2 ** 20 + 3).map((_, i) => Math.sin(i * rank)));
    const list = [
      { operation: 'allReduce', dtype: 'f64', inputs, style: { output: 'in place' } },
      { operation: 'allReduce', dtype: 'f64', inputs, op: 'avg', style: { output: 'separate' } },
      { operation: 'allGather', dtype: 'f64', inputs },
    ];
    return checkAll(2, list, transport);
  });
});

test('indices go to the same winners as in the oracle, for every dtype', () =>
  checkAll(
    3,
    fc
      .sample(calls({ ranks: 3, operations: ['allReduce', 'reduce'], maxCount: 300, extended: true }), {
        numRuns: 1500,
        unbiased: true,
      })
      .filter((call) => call.indices),
  ));

test('no variant has a fused multiply-add, whether or not this CPU can run it', (context) => {
  needs(context, 'objdump', 'objdump --version');
  const code = execFileSync('objdump', ['--disassemble', '--no-show-raw-insn', ADDON], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  expect(code).toMatch(/\b(vmulps|fmul)\b/);
  expect(code.match(/\b(vfn?m(add|sub)\w*|fn?m(add|sub|la|ls)|fcmla)\b/g)).toBeNull();
});
