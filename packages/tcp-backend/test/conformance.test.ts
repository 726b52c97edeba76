import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { calls, checkCall, conformance } from '@ccl/testkit';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { environmentOf, LINKS, nextOfAll, startJob } from './support/processes.js';

describe.each(Object.entries(LINKS))('%s', (_, link) => {
  describe('with 5 ranks in one process', () => {
    const large = link.transport === 'shm';
    for (const { name, run } of conformance({ backend: tcp({ ranks: 5, ...link }), ranks: 5, runs: 120, large }))
      test(name, run);
  });

  test.each(link.engine === 'native' ? [2, 3] : [2])('passes the whole suite across %i processes', async (ranks) => {
    const ran = conformance({ backend: tcp(), ranks }).length;
    const results = await nextOfAll(await startJob(ranks, 'conformance', [], environmentOf(link)));
    expect(results).toEqual(new Array(ranks).fill({ ran, failures: [] }));
  });

  test("gives the oracle's bits for any call on any number of ranks", async () => {
    const property = fc.asyncProperty(
      fc.integer({ min: 1, max: 7 }).chain((ranks) => fc.array(calls({ ranks }), { minLength: 1 })),
      async (list) => {
        await run(tcp({ ranks: list[0].inputs.length, ...link }), async (comm) => {
          for (const call of list) await checkCall(comm, call);
        });
      },
    );
    await fc.assert(property, { numRuns: 40 });
  });

  test('says what it is', async () => {
    const [info] = await run(tcp({ ranks: 2, ...link }), (comm) => comm.info);
    expect(info).toEqual({ backend: 'tcp', engine: link.engine, transports: [link.transport] });
  });
});
