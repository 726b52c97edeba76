import { fileURLToPath } from 'node:url';
import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { calls, checkCall } from '@ccl/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadTuning } from '../src/tuning.js';
import { failure, jobOf } from './support/jobs.js';

const SAMPLE = fileURLToPath(new URL('samples/tuning.v1.json', import.meta.url));

test("a version 1 file decides what 'auto' picks", async () => {
  const [picked] = await run(tcp({ ranks: 3, tuning: SAMPLE }), async (comm) => {
    const results = await Promise.all([
      ...[256, 257, 16_385].map((length) => comm.allReduce(new Float32Array(length))),
      comm.allGather(new Float32Array(1)),
      comm.allToAll(new Float32Array(3)),
    ]);
    return results.map(({ stats }) => stats.algorithm);
  });
  expect(picked).toEqual(['tree', 'butterfly', 'direct', 'ring', 'direct']);
});

test.each([SAMPLE, { version: 1, tileBytes: 2 ** 20 }])("a tuned job gives the oracle's bits", async (tuning) => {
  const list = fc.sample(calls({ ranks: 3, maxCount: 20_000 }), { numRuns: 30, unbiased: true });
  await run(tcp({ ranks: 3, tuning }), async (comm) => {
    for (const call of list) await checkCall(comm, { ...call, algorithm: 'auto' });
  });
});

test('ranks with different tunings do not start', async () => {
  const { start } = await jobOf(3);
  const outcomes = await Promise.all([start(0, { tuning: SAMPLE }), start(1, { tuning: SAMPLE }), start(2)]);
  expect(outcomes).toMatchObject(new Array(3).fill(failure('RENDEZVOUS', /rank 0 has #\w+, and rank 2 has none/, [2])));
});

test('a tuning of another job is refused, with both jobs', async () => {
  const tuning = { version: 1, ranks: 8, hosts: 2, transports: ['tcp', 'shm'] };
  await expect(tcp({ tuning }).open()).rejects.toMatchObject(
    failure('RENDEZVOUS', 'for 8 ranks on 2 hosts over shm and tcp, and this job has 1 rank on 1 host over no links'),
  );
});

test('a tuning as people type it is the same as a clean one', () => {
  const typed = {
    Version: '1',
    tile_bytes: '64 KiB',
    Rules: { all_reduce: [{ 'up-to-bytes': '1k', Algorithm: ' Tree' }] },
  };
  expect(loadTuning(typed)).toEqual({
    version: 1,
    tileBytes: 65_536,
    rules: { allReduce: [{ upToBytes: 1024, algorithm: 'tree', divide: false }] },
  });
});

test.each([
  [{}, /tuning.version/],
  [{ version: 1, rules: { allReduce: [{ algorithm: 'tree', divide: true }] } }, /divide must be left out/],
  [{ version: 2 }, /the only version that this release reads/],
  [{ version: 1, tileBytes: 5000 }, /tuning.tileBytes must be a power of two/],
  [{ version: 1, rules: { allReduce: [{ algorithm: 'ring' }] } }, /allReduce\[0\].algorithm.*same bits/],
  [{ version: 1, rules: { gather: [{ algorithm: 'tree' }, { algorithm: 'direct' }] } }, /would never hold/],
  [{ version: 1, rules: { allReduse: [] } }, /"allReduse" of tuning.rules is unknown/],
  ['missing.json', /cannot use the tuning file missing.json: ENOENT/],
])('the tuning %j is refused with its cause', async (tuning, cause) => {
  await expect(run(tcp({ ranks: 2, tuning }), () => {})).rejects.toMatchObject(failure('INVALID_ARGUMENT', cause));
});

test('a file that never ends is refused at its limit', () => {
  expect(() => loadTuning('/dev/zero')).toThrow(expect.objectContaining(failure('LIMIT', '/dev/zero')));
});
