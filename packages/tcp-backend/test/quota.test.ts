import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isRationed } from '../src/launch/machine.js';
import { cpuQuota } from '../src/launch/quota.js';

function quotaIn(memberships, files) {
  const root = mkdtempSync(join(tmpdir(), 'ccl-quota-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries({ ...files, memberships })) {
    mkdirSync(dirname(join(root, 'fs', path)), { recursive: true });
    writeFileSync(join(root, 'fs', path), `${text}\n`);
  }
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
