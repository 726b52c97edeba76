import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { nextOfAll, startProgram } from '../../../packages/tcp-backend/test/support/processes.js';
import { Network } from '../src/network.js';
import { needsNamespaces } from './support.js';

test("ranks on three hosts meet, though rank 0's name is 127.0.1.1 on its own host", async (context) => {
  needsNamespaces(context);
  using network = await Network.create(3);
  const folder = mkdtempSync(join(tmpdir(), 'ccl-hosts-'));
  context.onTestFinished(() => rmSync(folder, { recursive: true }));
  const processes = [0, 0, 1, 2].map((host, rank) => {
    const file = join(folder, `${rank}`);
    writeFileSync(file, `${host === 0 ? '127.0.1.1' : network.addressOf(0)} node0\n`);
    const withNames = ['unshare', '--mount', 'sh', '-c', 'mount --bind "$0" /etc/hosts && exec "$@"', file];
    const env = { CCL_RANK: rank, CCL_WORLD_SIZE: 4, CCL_ADDRESS: 'node0:29400', CCL_TOKEN: 'test' };
    return startProgram('sum', [], env, [...network.enter(host), ...withNames]);
  });
  expect((await nextOfAll(processes)).map(({ sum, transports }) => [sum, transports])).toEqual([
    [10, ['shm', 'tcp']],
    [10, ['shm', 'tcp']],
    [10, ['tcp']],
    [10, ['tcp']],
  ]);
});
