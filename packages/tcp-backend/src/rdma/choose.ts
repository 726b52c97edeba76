import { CclError } from '@ccl/core';
import { invalid } from '@ccl/core/internal';
import type { Environment } from '../launch/environment.js';
import { type NameList, select, splitRule } from '../launch/name-list.js';
import { type Gid, portText, type RdmaPort, type Seat, sharedBridges } from './ports.js';

/** 4.3 seconds, and so 30 before a silent peer is given up. A large fabric may be congested for nearly that long. */
const DEFAULT_TIMEOUT = 20;
/** The top bit of a partition key only says whether the port is a full member. */
const PARTITION_BITS = 0x7fff;

export interface RdmaSettings {
  /** The devices, or ports such as `mlx5_0:1`, to choose among. */
  readonly allowed: NameList | undefined;
  readonly gidIndex: number | undefined;
  readonly timeout: number;
  readonly trafficClass: number;
  readonly serviceLevel: number;
  /** A place in the port's table of partition keys, or the key to find there. */
  readonly partition: { readonly index: number } | { readonly key: number };
}

function parseDevices(text: string): NameList {
  const { rule, rest } = splitRule(text);
  const names = rest
    .replaceAll(/\s*:\s*/g, ':')
    .split(/[\s,]+/)
    .filter(Boolean);
  if (names.length > 0 && names.every((name) => /^[\w.-]+(:\d+)?$/.test(name))) return { rule, names };
  throw invalid(
    'CCL_IB_DEVICE',
    'a list of devices or ports, such as mlx5_0,mlx5_1:1, or of those to avoid, as in ^mlx5_2',
    text,
  );
}

function partitionOf(env: Environment): RdmaSettings['partition'] {
  const text = env.text('CCL_IB_PKEY') ?? '0';
  if (/^\+?\d+$/.test(text)) return { index: Number(text) };
  if (/^0x[\da-f]{1,4}$/i.test(text) && Number(text) & PARTITION_BITS) return { key: Number(text) };
  throw invalid('CCL_IB_PKEY', "an index in the port's table, such as 1, or a key, such as 0x8001", text);
}

export function rdmaSettingsOf(env: Environment): RdmaSettings {
  const devices = env.text('CCL_IB_DEVICE');
  return {
    allowed: devices === undefined ? undefined : parseDevices(devices),
    gidIndex: env.integer('CCL_IB_GID_INDEX', 0, 255),
    timeout: env.integer('CCL_IB_TIMEOUT', 1, 31) ?? DEFAULT_TIMEOUT,
    trafficClass: env.integer('CCL_IB_TC', 0, 255) ?? 0,
    serviceLevel: env.integer('CCL_IB_SL', 0, 15) ?? 0,
    partition: partitionOf(env),
  };
}

const unavailable = (message: string) => new CclError('UNAVAILABLE', message);

const isIpv4 = ({ value }: Gid) => value.startsWith('0000:0000:0000:0000:0000:ffff:');
const isLinkLocal = (gid: Gid) => (isIpv4(gid) ? gid.value.startsWith('a9fe', 30) : /^fe[89ab]/.test(gid.value));
const tableText = (gids: readonly Gid[]) =>
  gids.map(({ index, value, type }) => `${index} is ${value} (${type || 'unknown type'})`).join(', ') || 'it is empty';

/** On InfiniBand the port's own GID. In RoCE an entry that routers pass on, of IPv4 if there is one. */
function chooseGid(port: RdmaPort, named: number | undefined): Gid | CclError {
  const gids = port.gids();
  const table = `In its table, ${tableText(gids)}.`;
  if (named !== undefined || port.fabric === 'InfiniBand') {
    const gid = gids.find(({ index }) => index === (named ?? 0));
    return gid ?? unavailable(`${portText(port)} has no GID ${named ?? 0}. ${table} Set CCL_IB_GID_INDEX to one.`);
  }
  const routable = gids.filter((gid) => gid.type === 'RoCE v2' && !isLinkLocal(gid));
  const fix = 'Give its network interface an address, or name an entry with CCL_IB_GID_INDEX.';
  return (
    routable.find(isIpv4) ??
    routable[0] ??
    unavailable(`${portText(port)} has no routable RoCE v2 GID. ${table} ${fix}`)
  );
}

/** The index of the partition key to use. */
function choosePartition(port: RdmaPort, partition: RdmaSettings['partition']): number | CclError {
  if ('index' in partition && partition.index === 0) return 0;
  const keys = port.partitionKeys().map((key) => key & PARTITION_BITS);
  const index = 'index' in partition ? partition.index : keys.indexOf(partition.key & PARTITION_BITS);
  if (keys[index]) return index;
  const table = keys.flatMap((key, at) => (key ? `${at} is 0x${key.toString(16)}` : [])).join(', ') || 'it is empty';
  return unavailable(`${portText(port)} lacks the partition that CCL_IB_PKEY names. In its table, ${table}.`);
}

function activePorts(ports: readonly RdmaPort[], allowed: RdmaSettings['allowed']): RdmaPort[] {
  if (ports.length === 0)
    throw unavailable("there is no RDMA device. Load the adapter's driver, or set CCL_TRANSPORT to auto or tcp.");
  const chosen = (list: NameList) => select(list, ports, (port) => [port.device, portText(port)]);
  const here = `this host has ${ports.map(portText).join(', ')}`;
  const unknown =
    allowed?.rule === 'only' && allowed.names.find((name) => chosen({ ...allowed, names: [name] }).length === 0);
  if (unknown) throw unavailable(`CCL_IB_DEVICE names ${unknown}, and ${here}`);
  const offered = allowed ? chosen(allowed) : ports;
  if (offered.length === 0) throw unavailable(`CCL_IB_DEVICE leaves out every port: ${here}`);
  const fit = offered.filter(({ unfit }) => !unfit);
  if (fit.length === 0)
    throw unavailable(`${portText(offered[0])} ${offered[0].unfit}. Set CCL_TRANSPORT to auto or tcp.`);
  const active = fit.filter(({ state }) => state === 'ACTIVE');
  if (active.length > 0) return active;
  const states = fit.map((port) => `${portText(port)} is ${port.state}`).join(', ');
  throw unavailable(`no RDMA port is active: ${states}. Check the cable, the interface and the subnet manager.`);
}

/** Who is choosing: ranks of a host take equally good ports in turn, and one with a GPU takes a port near it. */
export interface Chooser {
  readonly localRank: number;
  readonly near?: Seat | undefined;
}

/**
 * A port with less than half the speed of another is taken to be for management. Of the rest, InfiniBand goes before
 * RoCE, which is often only for storage, then the nearer port, and then the faster.
 */
export function choosePort(ports: readonly RdmaPort[], settings: RdmaSettings, { localRank, near }: Chooser) {
  const tried = activePorts(ports, settings.allowed).map((port) => {
    const [gid, partitionIndex] = [chooseGid(port, settings.gidIndex), choosePartition(port, settings.partition)];
    return gid instanceof CclError
      ? gid
      : partitionIndex instanceof CclError
        ? partitionIndex
        : { port, gid, partitionIndex };
  });
  let best = tried.flatMap((choice) => (choice instanceof CclError ? [] : choice));
  if (best.length === 0) throw tried[0];
  const fastest = Math.max(...best.map(({ port }) => port.gigabits));
  const merits: ((port: RdmaPort) => number)[] = [
    ({ gigabits }) => Number(2 * gigabits >= fastest),
    ({ fabric }) => Number(fabric === 'InfiniBand'),
    ({ seat }) => (near ? sharedBridges(seat, near) : 0),
    ({ seat }) => Number(seat.numaNode === near?.numaNode),
    ({ gigabits }) => gigabits,
  ];
  for (const merit of merits) {
    const most = Math.max(...best.map(({ port }) => merit(port)));
    best = best.filter(({ port }) => merit(port) === most);
  }
  return best[localRank % best.length];
}
