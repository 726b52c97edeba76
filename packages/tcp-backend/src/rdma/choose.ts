import { CclError } from '@ccl/core';
import { invalid } from '@ccl/core/internal';
import type { Environment } from '../launch/environment.js';
import { type NameList, select, splitRule } from '../launch/name-list.js';
import { type Gid, portText, type RdmaPort, type Seat } from './ports.js';

/** About a second, and so seven before a silent peer is given up. A large fabric may be congested for that long. */
const DEFAULT_TIMEOUT = 18;

export interface RdmaSettings {
  /** The devices, or ports such as `mlx5_0:1`, to choose among. */
  readonly allowed: NameList | undefined;
  readonly gidIndex: number | undefined;
  readonly timeout: number;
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

export function rdmaSettingsOf(env: Environment): RdmaSettings {
  const devices = env.text('CCL_IB_DEVICE');
  return {
    allowed: devices === undefined ? undefined : parseDevices(devices),
    gidIndex: env.integer('CCL_IB_GID_INDEX', 0, 255),
    timeout: env.integer('CCL_IB_TIMEOUT', 1, 31) ?? DEFAULT_TIMEOUT,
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
  const active = offered.filter(({ state }) => state === 'ACTIVE');
  if (active.length > 0) return active;
  const states = offered.map((port) => `${portText(port)} is ${port.state}`).join(', ');
  throw unavailable(`no RDMA port is active: ${states}. Check the cable, the interface and the subnet manager.`);
}

function sharedBridges(a: Seat, b: Seat): number {
  const parting = a.path.findIndex((name, depth) => name !== b.path[depth]);
  return parting < 0 ? a.path.length : parting;
}

/** Who is choosing: ranks of a host take equally good ports in turn, and one with a GPU takes a port near it. */
export interface Chooser {
  readonly localRank: number;
  readonly near?: Seat | undefined;
}

/** InfiniBand goes before RoCE, which is often only for storage, then the nearer port, and then the faster. */
export function choosePort(ports: readonly RdmaPort[], settings: RdmaSettings, { localRank, near }: Chooser) {
  const tried = activePorts(ports, settings.allowed).map((port) => ({ port, gid: chooseGid(port, settings.gidIndex) }));
  let best = tried.flatMap(({ port, gid }) => (gid instanceof CclError ? [] : [{ port, gid }]));
  if (best.length === 0) throw tried[0].gid;
  const merits: ((port: RdmaPort) => number)[] = [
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
