// Whole random programs, with overlapped calls, races and faults, go in a replay as they did in their record.

import { join } from 'node:path';
import { run } from '@ccl/core';
import { readRecord, simulator } from '@ccl/inprocess';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { environmentOf, LINKS, nextOfAll, startJob } from '../../../packages/tcp-backend/test/support/processes.js';
import { scratch } from '../../cli/test/support.js';
import { playSeen, scriptsOf } from './programs/seen.js';

const count = 40 * Number(process.env.CCL_TEST_SCALE ?? 1);

test.each(Object.entries(LINKS))('from three processes over %s', { timeout: 3000 * count }, async (name, link) => {
  const [folder, seed] = [scratch()(), fc.readConfigureGlobal().seed + name.length];
  const program = '../../../../tools/chaos/test/programs/recorded';
  const seen = await nextOfAll(await startJob(3, program, [seed, count, folder], environmentOf(link)));
  for (const [index, script] of scriptsOf(seed, count).entries()) {
    const replayed = await run(simulator({ replay: readRecord(join(folder, `${index}`)) }), (comm) =>
      playSeen(comm, script),
    ).catch(String);
    expect(replayed, `script ${index}: ${JSON.stringify(script)}`).toEqual(seen.map((all) => all[index]));
  }
});
