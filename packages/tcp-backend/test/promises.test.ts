import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { Network } from '../../../tools/chaos/src/network.js';
import { needsNamespaces } from '../../../tools/chaos/test/support.js';
import { environmentOf, LINKS, nextOfAll, startJob, startProgram } from './support/processes.js';

describe.each(Object.entries(LINKS))('over %s', (_, link) => {
  const start = (mode) => startJob(2, 'promises', [mode], environmentOf(link));

  test('nothing of a broadcast that timed out touches the next communicator', async () => {
    expect(await nextOfAll(await start('recalledLoan'))).toEqual(new Array(2).fill([0, 1]));
  });

  test('a rank that closes and then blocks takes 300,000 signals, and both close cleanly', async () => {
    expect(await nextOfAll(await start('signals'))).toEqual(['resolved', 'resolved']);
  });

  test('time in which the whole job is stopped does not count against a deadline', async () => {
    const processes = await start('barrier');
    await nextOfAll(processes);
    await sleep(300);
    for (const { child } of processes) child.kill('SIGSTOP');
    await sleep(5000);
    for (const { child } of processes) child.kill('SIGCONT');
    expect(await nextOfAll(processes)).toEqual(['resolved', 'resolved']);
  });

  test('memory that is freed goes back at once', async () => {
    for (const { filled, freed, last } of await nextOfAll(await start('free'))) {
      expect(filled).toBeGreaterThan(250);
      expect(freed).toBeLessThan(16);
      expect(last).toBeLessThan(2);
    }
  });

  test.for([0, 1000])('after a reset in calls of %i elements, only one side goes on', async (length, context) => {
    needsNamespaces(context);
    using network = await Network.create(1);
    const processes = [0, 1].map((rank) => {
      const env = { ...environmentOf(link), CCL_RANK: rank, CCL_WORLD_SIZE: 2 };
      return startProgram('promises', ['shrinkAfterFailure', length], env, network.enter(0));
    });
    await nextOfAll(processes);
    network.reset(0);
    const failure = { code: 'PEER_LOST', claimsExit: false };
    expect(await nextOfAll(processes)).toEqual([
      { ...failure, after: [0] },
      { ...failure, after: expect.toBeOneOf(['TIMEOUT', 'PEER_LOST']) },
    ]);
  });
});

test('an object with 570 MB of typed arrays arrives', async () => {
  expect(await nextOfAll(await startJob(2, 'promises', ['largeObject']))).toEqual(new Array(2).fill([570e6, 7]));
});
