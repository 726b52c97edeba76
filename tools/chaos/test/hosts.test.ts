import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import { describe, expect, test } from 'vitest';
import { nextOfAll, startProgram } from '../../../packages/tcp-backend/test/support/processes.js';
import { Network } from '../src/network.js';
import { MESSAGE_BYTES, sums } from './programs/sums.js';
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

/** `hosts` has each rank's host. It gives what the ranks report, once all have ended. */
async function runOn(network, hosts, variablesOf = () => ({})) {
  const address = `${network.addressOf(hosts[0])}:29400`;
  const processes = hosts.map((host, rank) => {
    const place = { CCL_RANK: rank, CCL_WORLD_SIZE: hosts.length, CCL_ADDRESS: address, CCL_TOKEN: 'test' };
    const program = '../../../../tools/chaos/test/programs/host-rank';
    return startProgram(program, [], { ...place, ...variablesOf(rank) }, network.enter(host));
  });
  const reports = await nextOfAll(processes);
  await Promise.all(processes.map(({ exited }) => exited));
  return reports;
}

const bitsOf = ({ large, small }) => [large?.bits, small?.bits];
const simulated = async (ranks, options) =>
  (await run(simulator({ ranks }), (comm) => sums(comm, options))).map(bitsOf);
const messagesSent = (network, device) => network.sentBytes(device).map((bytes) => bytes / MESSAGE_BYTES);

test('four hosts of two ranks choose the hierarchical all-reduce, and each sends 2(H-1)/H of it', async (context) => {
  needsNamespaces(context);
  using network = await Network.create(4);
  const reports = await runOn(network, [0, 0, 1, 1, 2, 2, 3, 3]);
  expect(reports).toMatchObject(
    new Array(8).fill({ transports: ['shm', 'tcp'], large: { algorithm: 'hierarchical' } }),
  );
  expect(reports[0].small.algorithm).not.toBe('hierarchical');

  const expected = await simulated(8);
  expect(reports.map(bitsOf)).toEqual(expected);
  const [inAnotherOrder] = await simulated(8, { algorithm: 'ring' });
  for (const bits of inAnotherOrder) expect(expected[0]).not.toContain(bits);

  // A flat all-reduce sends 3 messages from each host. Headers, start-up and packets sent twice add a little.
  for (const messages of messagesSent(network, 'eth0')) {
    expect(messages).toBeGreaterThan(1.5);
    expect(messages).toBeLessThan(1.5 * 1.2);
  }
  for (const messages of messagesSent(network, 'lo')) expect(messages).toBeLessThan(0.05);
});

test.for([
  { name: 'hosts of 2, 4 and 1 ranks', hosts: [0, 0, 1, 1, 1, 1, 2], localRanks: [0, 1, 0, 1, 2, 3, 0] },
  { name: 'hosts of 3 and 2 ranks', hosts: [0, 0, 0, 1, 1], localRanks: [0, 1, 2, 0, 1] },
  { name: 'ranks dealt round-robin', hosts: [0, 1, 2, 3, 0, 1, 2, 3], localRanks: [0, 0, 0, 0, 1, 1, 1, 1] },
])("$name give the simulator's bits", async ({ hosts, localRanks }, context) => {
  needsNamespaces(context);
  using network = await Network.create(Math.max(...hosts) + 1);
  const reports = await runOn(network, hosts);
  const isAlone = (host) => hosts.indexOf(host) === hosts.lastIndexOf(host);
  expect(reports).toMatchObject(
    hosts.map((host, rank) => ({ localRank: localRanks[rank], transports: isAlone(host) ? ['tcp'] : ['shm', 'tcp'] })),
  );
  expect(reports.map(bitsOf)).toEqual(await simulated(hosts.length));
});

describe('on hosts with two networks', () => {
  test.for([
    { setting: '', used: 'eth0', idle: 'eth1' },
    { setting: 'ib0,eth1', used: 'eth1', idle: 'eth0' },
  ])('CCL_INTERFACE=$setting sends the data through $used', async ({ setting, used, idle }, context) => {
    needsNamespaces(context);
    using network = await Network.create(2, 2);
    const reports = await runOn(network, [0, 1], () => ({ CCL_INTERFACE: setting }));
    expect(reports.map(bitsOf)).toEqual(await simulated(2));
    for (const messages of messagesSent(network, used)) expect(messages).toBeGreaterThan(1);
    for (const messages of messagesSent(network, idle)) expect(messages).toBeLessThan(0.01);
  });

  test('a job that meets on loopback listens nowhere else, whatever the interface', async (context) => {
    needsNamespaces(context);
    using network = await Network.create(1, 2);
    startProgram('sum', [], { CCL_RANK: 0, CCL_WORLD_SIZE: 2, CCL_INTERFACE: 'eth1' }, network.enter(0));
    const [command, ...args] = [...network.enter(0), 'ss', '--listening', '--tcp', '--numeric'];
    const listeners = () => execFileSync(command, args, { encoding: 'utf8' }).match(/\S+(?=:\d+ )/g);
    await expect.poll(listeners, { timeout: 30_000 }).toEqual(['127.0.0.1', '127.0.0.1']);
  });

  test('every rank hears of an interface that one host lacks, and of those that it has', async (context) => {
    needsNamespaces(context);
    using network = await Network.create(2, 2);
    const [first, second] = await runOn(network, [0, 1], (rank) => ({ CCL_INTERFACE: ['eth1', 'eth7'][rank] }));
    const message =
      'this host has no interface eth7 that is up and has an address. ' +
      'Set CCL_INTERFACE to one of lo (127.0.0.1), eth0 (10.77.0.2), eth1 (10.77.1.2).';
    expect(second).toEqual({ code: 'UNAVAILABLE', message });
    expect(first).toEqual({ code: 'RENDEZVOUS', message: `rank 1 failed during start-up: ${message}` });
  });
});
