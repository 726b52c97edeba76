import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { textOf } from '../launch/system-files.js';

export interface Gid {
  readonly index: number;
  /** Eight groups of four hexadecimal digits. */
  readonly value: string;
  /** Such as `RoCE v2`. */
  readonly type: string;
}

/** Where a device is plugged in. */
export interface Seat {
  /** The PCI bridges that lead to it, from the root. */
  readonly path: readonly string[];
  readonly numaNode: number;
}

export interface RdmaPort {
  readonly device: string;
  readonly port: number;
  /** Such as `ACTIVE` or `DOWN`. */
  readonly state: string;
  readonly fabric: 'InfiniBand' | 'RoCE';
  /** Why no link can be made on it, whatever its state. */
  readonly unfit: string | undefined;
  readonly gigabits: number;
  readonly seat: Seat;
  /** The entries that are in use. */
  gids(): Gid[];
  /** Its table of partition keys, in which an unused entry is 0. */
  partitionKeys(): number[];
}

const entriesOf = (folder: string) =>
  existsSync(folder) ? readdirSync(folder).sort(new Intl.Collator('en', { numeric: true }).compare) : [];

export function seatOf(folder: string): Seat {
  const path = existsSync(folder) ? realpathSync(folder).split('/') : [];
  const root = path.findIndex((name) => /^pci[\da-f]+:/.test(name));
  return { path: root < 0 ? [] : path.slice(root), numaNode: Number(textOf(folder, 'numa_node') || -1) };
}

/** How far the paths to two devices are the same. From 2 on they share a root port, and so a switch below it. */
export function sharedBridges(a: Seat, b: Seat): number {
  const parting = a.path.findIndex((name, depth) => name !== b.path[depth]);
  return parting < 0 ? a.path.length : parting;
}

function gidsIn(folder: string): Gid[] {
  return entriesOf(join(folder, 'gids'))
    .map((name) => ({ name, value: textOf(folder, 'gids', name) }))
    .filter(({ value }) => /[1-9a-f]/.test(value) && value !== 'fe80:0000:0000:0000:0000:0000:0000:0000')
    .map(({ name, value }) => ({ index: Number(name), value, type: textOf(folder, 'gid_attrs/types', name) }));
}

/** The links take reliable connections that are set up by hand. Amazon's EFA has a link layer of its own, and none. */
function unfitnessOf(nodeType: string, linkLayer: string): string | undefined {
  if (nodeType.endsWith('RNIC')) return 'is iWARP, whose connections only a connection manager can make';
  return /^(InfiniBand|Ethernet)$/.test(linkLayer) ? undefined : "has no reliable connections, like Amazon's EFA";
}

/** Every port of every RDMA device, as the kernel shows them under `sysfs`. */
export function readPorts(sysfs = '/sys'): RdmaPort[] {
  const devices = join(sysfs, 'class/infiniband');
  return entriesOf(devices).flatMap((device) =>
    entriesOf(join(devices, device, 'ports')).map((port) => {
      const folder = join(devices, device, 'ports', port);
      return {
        device,
        port: Number(port),
        state: textOf(folder, 'state').replace(/^\d+: /, ''),
        fabric: textOf(folder, 'link_layer') === 'Ethernet' ? 'RoCE' : 'InfiniBand',
        unfit: unfitnessOf(textOf(devices, device, 'node_type'), textOf(folder, 'link_layer')),
        gigabits: Number.parseFloat(textOf(folder, 'rate')) || 0,
        seat: seatOf(join(devices, device, 'device')),
        gids: () => gidsIn(folder),
        partitionKeys: () => entriesOf(join(folder, 'pkeys')).map((name) => Number(textOf(folder, 'pkeys', name))),
      };
    }),
  );
}

export const portText = ({ device, port }: RdmaPort) => `${device}:${port}`;
