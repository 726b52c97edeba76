import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { HostMemory } from '../src/host-memory.js';
import { cpuQuota, memoryLimits } from '../src/launch/control-groups.js';
import { isRationed } from '../src/launch/machine.js';

// The source looks for the addon beside the built files.
vi.mock('../src/native/addon.js', () => ({
  loadAddon: () => createRequire(import.meta.url)('../build/Release/ccl.node'),
}));

function rootWith(memberships, files) {
  const root = mkdtempSync(join(tmpdir(), 'ccl-quota-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries({ ...files, memberships })) {
    mkdirSync(dirname(join(root, 'fs', path)), { recursive: true });
    writeFileSync(join(root, 'fs', path), `${text}\n`);
  }
  return root;
}

function quotaIn(memberships, files) {
  const root = rootWith(memberships, files);
  const quota = cpuQuota(join(root, 'fs/memberships'), join(root, 'fs'));
  return quota && [quota.group.slice(root.length), quota.cores];
}

test.each([
  ['no limit', '0::/job', { 'job/cpu.max': 'max 100000' }, undefined],
  ["a container's limit", '0::/', { 'cpu.max': '150000 100000' }, ['/fs', 1.5]],
  ['a tighter limit above', '0::/a/b', { 'a/cpu.max': '50000 100000', 'a/b/cpu.max': '200000 100000' }, ['/fs/a', 0.5]],
  ['no limit in version 1', '1:cpu:/', { 'cpu/cpu.cfs_quota_us': -1, 'cpu/cpu.cfs_period_us': 100000 }, undefined],
  [
    "a limit in version 1, under a path that is the host's",
    '3:cpuset:/x\n2:cpu,cpuacct:/docker/abc',
    { 'cpu/cpu.cfs_quota_us': 200000, 'cpu/cpu.cfs_period_us': 100000 },
    ['/fs/cpu', 2],
  ],
])('the CPU quota is read where there is %s', (_, memberships, files, expected) => {
  expect(quotaIn(memberships, files)).toEqual(expected);
});

test('ranks are rationed when those under one quota outnumber its cores', () => {
  const rank = (host, cores) => ({ host, quota: cores && { group: '/g', cores } });
  const isFirstRationed = (...all) => isRationed(all[0], all);
  expect(isFirstRationed(rank('a', 1.5), rank('a', 1.5))).toBe(true);
  expect(isFirstRationed(rank('a', 2), rank('a', 2))).toBe(false);
  expect(isFirstRationed(rank('a', 1), rank('b', 1))).toBe(false);
  expect(isFirstRationed(rank('a'), rank('a'))).toBe(false);
});

test.each([
  ['no limit', '0::/job', { 'job/memory.max': 'max' }, []],
  ['no limit in version 1', '4:memory:/', { 'memory/memory.limit_in_bytes': '9223372036854771712' }, []],
  [
    'one above a looser one',
    '0::/a/b',
    {
      'a/memory.max': 1000,
      'a/memory.current': 700,
      'a/memory.stat': 'file 500\nshmem 200\ninactive_file 100\nactive_file 200',
      'a/b/memory.max': 2000,
    },
    [
      [1000, 400],
      [2000, 0],
    ],
  ],
  [
    'one in version 1',
    '4:memory:/docker/abc',
    {
      'memory/memory.limit_in_bytes': 1000,
      'memory/memory.usage_in_bytes': 700,
      'memory/memory.stat': 'active_file 1\ntotal_active_file 50\ntotal_inactive_file 100',
    },
    [[1000, 550]],
  ],
])('memory limits are read where there is %s', (_, memberships, files, expected) => {
  const root = rootWith(memberships, files);
  const limits = memoryLimits(join(root, 'fs/memberships'), join(root, 'fs'));
  expect(limits.map(({ bytes, used }) => [bytes, used()])).toEqual(expected);
});

test("under a made-up limit on this process's memory, buffers that are never written still end in LIMIT", () => {
  const used = process.memoryUsage.rss;
  const memory = new HostMemory([{ bytes: used() + 300 * 2 ** 20, used }]);
  memory.attach({ whenUnused: (_, action) => action() });
  const frees = [];
  const take = () => frees.push(memory.manage(new Uint8Array(100 * 2 ** 20)));
  expect([take(), take()]).toEqual([1, 2]);
  expect(take).toThrow(
    expect.objectContaining({ code: 'LIMIT', message: expect.stringContaining('control group may hold') }),
  );
  frees[0]();
  expect(take()).toBe(3);

  frees[1]();
  const small = Array.from({ length: 200 }, () => new Uint8Array(2 ** 19));
  for (const free of small.map(memory.manage)) free();
  expect(take()).toBe(4);
});
