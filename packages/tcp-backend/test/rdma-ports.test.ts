// The choice of a port and a GID, on made-up trees in the layout of sysfs.

import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Environment } from '../src/launch/environment.js';
import { choosePort, rdmaSettingsOf } from '../src/rdma/choose.js';
import { checkOneFabric } from '../src/rdma/device.js';
import { readPorts, seatOf } from '../src/rdma/ports.js';

const LINK_LOCAL = 'fe80:0000:0000:0000:0202:c9ff:fe01:0203';
const IPV6 = 'fd00:0000:0000:0000:0000:0000:0000:0005';
const IPV4 = '0000:0000:0000:0000:0000:ffff:0a00:0005';
const SELF_ASSIGNED = '0000:0000:0000:0000:0000:ffff:a9fe:0105';
const UNUSED = '0000:0000:0000:0000:0000:0000:0000:0000';
const [V1, V2] = ['IB/RoCE v1', 'RoCE v2'];

/** Gives a function that chooses on a host with these devices. A GID of `null` cannot be read. */
function hostWith(devices) {
  const sysfs = mkdtempSync(join(tmpdir(), 'ccl-sysfs-'));
  onTestFinished(() => rmSync(sysfs, { recursive: true }));
  const write = (path, text) => {
    mkdirSync(text === null ? join(sysfs, path) : dirname(join(sysfs, path)), { recursive: true });
    if (text !== null) writeFileSync(join(sysfs, path), `${text}\n`);
  };
  const plug = (pci, numaNode = 0) => {
    write(`devices/${pci}/numa_node`, numaNode);
    return join(sysfs, 'devices', pci);
  };
  for (const [name, device] of Object.entries(devices)) {
    const { state = '4: ACTIVE', gids, rate = 200, pci = `pci0000:00/${name}`, numaNode } = device;
    const port = `class/infiniband/${name}/ports/1`;
    write(`${port}/state`, state);
    write(`${port}/rate`, `${rate} Gb/sec (4X HDR)`);
    write(`${port}/link_layer`, device.linkLayer ?? (gids ? 'Ethernet' : 'InfiniBand'));
    write(`class/infiniband/${name}/node_type`, device.nodeType ?? '1: CA');
    for (const [index, key] of (device.keys ?? ['0xffff']).entries()) write(`${port}/pkeys/${index}`, key);
    (gids ?? [[LINK_LOCAL, V1]]).forEach(([value, type], index) => {
      write(`${port}/gids/${index}`, value);
      write(`${port}/gid_attrs/types/${index}`, type);
    });
    symlinkSync(plug(pci, numaNode), join(sysfs, `class/infiniband/${name}/device`));
  }
  return (variables = {}, localRank = 0, gpu = undefined) => {
    const near = gpu && seatOf(plug(...gpu));
    const { port, gid, partitionIndex } = choosePort(readPorts(sysfs), rdmaSettingsOf(new Environment(variables)), {
      localRank,
      near,
    });
    return `${port.device} ${gid.index}${partitionIndex > 0 ? ` in partition ${partitionIndex}` : ''}`;
  };
}

describe('in RoCE', () => {
  const USELESS = [
    [LINK_LOCAL, V1],
    [LINK_LOCAL, V2],
    [null, null],
    [UNUSED, null],
    [IPV4, V1],
    [IPV4, null],
    [SELF_ASSIGNED, V2],
  ];

  test('the GID is a routable one of version 2, and of IPv4 if there is one', () => {
    expect(
      hostWith({ a: { gids: [...USELESS, [IPV6, V1], [IPV6, V2], [UNUSED, null], [IPV4, V1], [IPV4, V2]] } })(),
    ).toBe('a 11');
    expect(hostWith({ a: { gids: [...USELESS, [IPV6, V2]] } })()).toBe('a 7');
  });

  test('without one, the error shows the table, and the user may name another', () => {
    const choose = hostWith({ a: { gids: USELESS } });
    expect(choose).toThrow(/a:1 has no routable RoCE v2 GID.* 1 is fe80:.*\(RoCE v2\).*CCL_IB_GID_INDEX/);
    expect(choose({ CCL_IB_GID_INDEX: ' 4 ' })).toBe('a 4');
    expect(() => choose({ CCL_IB_GID_INDEX: '3' })).toThrow('a:1 has no GID 3');
  });

  test('a port without one is passed over', () => {
    expect(hostWith({ a: { gids: USELESS }, b: { gids: [[IPV4, V2]] } })()).toBe('b 0');
  });
});

test('ranks take the active, fastest InfiniBand ports in turn', () => {
  const choose = hostWith({
    mlx5_0: { gids: [[IPV4, V2]], rate: 400 },
    mlx5_1: { state: '1: DOWN' },
    mlx5_2: {},
    mlx5_3: { rate: 100 },
    mlx5_10: {},
  });
  expect([0, 1, 2].map((localRank) => choose({}, localRank))).toEqual(['mlx5_2 0', 'mlx5_10 0', 'mlx5_2 0']);
  expect([' MLX5_3 ', 'mlx5_3:1', 'mlx5_1, mlx5_3 : 1,'].map((CCL_IB_DEVICE) => choose({ CCL_IB_DEVICE }))).toEqual(
    new Array(3).fill('mlx5_3 0'),
  );
  expect(() => choose({ CCL_IB_DEVICE: 'mlx5_1' })).toThrow(/mlx5_1:1 is DOWN. Check the cable/);
  expect(() => choose({ CCL_IB_DEVICE: 'mlx5_2:2' })).toThrow(/names mlx5_2:2, and this host has mlx5_0:1, /);
  const lists = ['=mlx5_10,mlx5_2', '^mlx5_2', '^mlx5_1,mlx5_2', '^=mlx5_1,mlx5_2:1'];
  expect(lists.map((CCL_IB_DEVICE) => choose({ CCL_IB_DEVICE }))).toEqual([
    'mlx5_10 0',
    'mlx5_10 0',
    'mlx5_0 0',
    'mlx5_10 0',
  ]);
  expect(() => choose({ CCL_IB_DEVICE: '^mlx5' })).toThrow('CCL_IB_DEVICE leaves out every port');
  expect(() => choose({ CCL_IB_DEVICE: 'mlx5_2,^mlx5_3' })).toThrow('CCL_IB_DEVICE must be a list');
});

test("a GPU's rank takes the port behind the same switch, or else on the same NUMA node", () => {
  const choose = hostWith({
    a: { pci: 'pci0000:00/bridge/switch0/a' },
    b: { pci: 'pci0000:00/bridge/switch1/b', rate: 100 },
    c: { pci: 'pci0000:80/bridge/c', numaNode: 1 },
  });
  expect(choose({}, 0, ['pci0000:00/bridge/switch1/gpu'])).toBe('b 0');
  expect(choose({}, 0, ['pci0000:c0/bridge/gpu', 1])).toBe('c 0');
});

test('a host with no device, and ranks on different fabrics, are told what to do', () => {
  expect(hostWith({})).toThrow(/there is no RDMA device.*CCL_TRANSPORT/);
  expect(() => checkOneFabric(['InfiniBand', 'RoCE', 'InfiniBand'])).toThrow(/that of rank 1 on RoCE.*CCL_IB_DEVICE/);
});

test('a slow InfiniBand port gives way to fast RoCE', () => {
  expect(hostWith({ a: { rate: 100 }, b: { gids: [[IPV4, V2]], rate: 400 } })()).toBe('b 0');
});

test.each([
  [
    { linkLayer: 'Unknown', nodeType: '7: unspecified', rate: 400 },
    /a:1 has no reliable connections, like Amazon's EFA/,
  ],
  [{ gids: [[IPV4, V2]], nodeType: '4: RNIC', rate: 400 }, /a:1 is iWARP/],
])('an adapter that cannot carry the links is passed over, with the reason (%#)', (a, reason) => {
  expect(hostWith({ a })).toThrow(reason);
  expect(hostWith({ a, b: { rate: 25 } })()).toBe('b 0');
});

test('a partition is named by its index or its key, and a port that lacks it is passed over', () => {
  const choose = hostWith({ a: { keys: ['0xffff', '0x0000'] }, b: { keys: ['0x7fff', '0x8002', '0x800a'] } });
  const named = ['0', ' 1', '0X800A', '0xa'].map((CCL_IB_PKEY) => choose({ CCL_IB_PKEY }));
  expect(named).toEqual(['a 0', 'b 0 in partition 1', 'b 0 in partition 2', 'b 0 in partition 2']);
  expect(() => choose({ CCL_IB_PKEY: '0x8003' })).toThrow(
    'a:1 lacks the partition that CCL_IB_PKEY names. In its table, 0 is 0x7fff.',
  );
});

test.each([
  ['CCL_IB_TC', '256'],
  ['CCL_IB_SL', '16'],
  ['CCL_IB_PKEY', '0x8000'],
  ['CCL_IB_PKEY', 'default'],
])('%s=%s is refused by name', (name, value) => {
  expect(() => rdmaSettingsOf(new Environment({ [name]: value }))).toThrow(`${name} must be`);
});
