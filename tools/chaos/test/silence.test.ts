// Each of these takes longer than keep-alive does, so they wait side by side.

import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { Network } from '../src/network.js';
import { needsNamespaces } from './support.js';

/** Ranks 0 and 1 share a host unless `hosts` says otherwise. Resolves once all are running. */
async function startJob(context, engine, hosts, busyMs) {
  needsNamespaces(context);
  const network = await Network.create(2);
  const script = fileURLToPath(new URL('programs/patient.js', import.meta.url));
  const shared = {
    CCL_ENGINE: engine,
    CCL_WORLD_SIZE: hosts.length,
    CCL_ADDRESS: `${network.addressOf(0)}:29400`,
    CCL_TOKEN: 'test',
  };
  const outputs = hosts.map((host, rank) => {
    const [command, ...args] = [...network.enter(host), process.execPath, script, busyMs];
    const child = spawn(command, args, {
      env: { ...process.env, ...shared, CCL_RANK: rank },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    context.onTestFinished(() => void child.kill('SIGKILL'));
    return createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  });
  context.onTestFinished(() => network[Symbol.dispose]());
  const nextOfAll = () => Promise.all(outputs.map(async (lines) => JSON.parse((await lines.next()).value)));
  await nextOfAll();
  return { network, nextOfAll };
}

describe.concurrent.each(['native', 'portable'])('on the %s engine', (engine) => {
  test('a rank that is busy for 40 seconds is not taken for dead, and those who wait for it sleep', async (context) => {
    const { nextOfAll } = await startJob(context, engine, [0, 0, 1], 40_000);
    const results = await nextOfAll();
    expect(results.map(({ sum }) => sum)).toEqual([3, 3, 3]);
    expect(Math.max(results[0].cores, results[2].cores)).toBeLessThan(0.02);
  });

  // The calls' own deadline is ten minutes off. The test's is what holds this to the 30 seconds that are promised.
  test('a host that vanishes is found, and only the majority goes on', { timeout: 35_000 }, async (context) => {
    const { network, nextOfAll } = await startJob(context, engine, [0, 1, 1], 2000);
    network.partition([0]);
    const [alone, ...rest] = await nextOfAll();
    expect(rest).toEqual(new Array(2).fill({ code: 'PEER_LOST', ranks: [0], after: [1, 2] }));
    expect(alone).toEqual({ code: 'PEER_LOST', ranks: [expect.toBeOneOf([1, 2])], after: 'TIMEOUT' });
  });
});
