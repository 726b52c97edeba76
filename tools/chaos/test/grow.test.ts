import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { nextOfAll, startProgram } from '../../../packages/tcp-backend/test/support/processes.js';
import { Network } from '../src/network.js';
import { needsNamespaces } from './support.js';

test('a short soak replaces its ranks, and ends with every step right', async () => {
  const main = fileURLToPath(new URL('../dist/soak.js', import.meta.url));
  const { stdout } = await promisify(execFile)(process.execPath, [main, '--replacements', '12', '--every', '100']);
  expect(stdout).toMatch(/│ 12 +│ [1-9]\d* +│ 0 /);
});

test("when rank 0's host is lost, newcomers find the next leader's, and a side that is cut off cannot go on", async (context) => {
  needsNamespaces(context);
  using network = await Network.create(4);
  const shared = { CCL_TOKEN: 'test', CCL_TIMEOUT_MS: 8000 };
  const start = (host, own) => startProgram('heal', ['3'], { ...shared, ...own }, network.enter(host));
  const hosts = [0, 1, 2, 3].map((host) => network.addressOf(host));
  const joining = { CCL_JOIN: 1, CCL_ADDRESS: `${hosts}:29400`, CCL_TIMEOUT_MS: 60_000 };
  const [first, second, third] = [0, 1, 2].map((rank) =>
    start(rank, { CCL_RANK: rank, CCL_WORLD_SIZE: 3, CCL_ADDRESS: `${hosts[0]}:29400` }),
  );
  await nextOfAll([first, second, third]);

  first.child.kill('SIGKILL');
  const fourth = start(3, joining);
  expect(await nextOfAll([second, third, fourth])).toMatchObject(
    new Array(3).fill({ worldRanks: [1, 2, 3], sums: [6] }),
  );

  fourth.child.kill('SIGKILL');
  const fifth = start(1, { ...joining, CCL_TIMEOUT_MS: 8000 });
  expect(await nextOfAll([second, third, fifth])).toMatchObject(
    new Array(3).fill({ worldRanks: [1, 2, 4], sums: [7] }),
  );

  network.partition([2]);
  const sixth = start(0, joining);
  expect(await nextOfAll([second, fifth, sixth])).toMatchObject(
    new Array(3).fill({ worldRanks: [1, 4, 5], sums: [10] }),
  );
  expect(await third.next()).toMatchObject({ error: { code: 'TIMEOUT' } });
});
