import { CclError } from '@ccl/core';
import { checkChoice, checkInteger } from '@ccl/core/internal';
import { MAX_RANKS, readTopology, type Settings } from './read.js';
import type { Hardware, Library, Link } from './topology.js';

/** Ranks on a topology. */
export interface Placement {
  readonly name: string;
  readonly ranks: number;
  /** Those in use. */
  readonly nodes: number;
  /** Each rank's node. */
  readonly hosts: readonly number[];
  readonly hardware: Hardware;
  readonly memoryBytes: number | undefined;
}

/** `isUsed` says whether any two ranks have this kind of link between them. */
function linkOf(name: string, settings: Settings['network'] = {}, isUsed: boolean): Link {
  const { latency, bandwidth, overhead = 0, ramp = 0, rampShare = 0.25 } = settings;
  if (isUsed && (latency === undefined || bandwidth === undefined)) {
    const key = `topology.${name}.${latency === undefined ? 'latency' : 'bandwidth'}`;
    const where = name === 'fabric' ? 'share a node' : 'are on different nodes';
    throw new CclError('INVALID_ARGUMENT', `${key} must be given, or come from a preset, since some ranks ${where}`);
  }
  const protocols = (settings.protocols ?? [])
    .map(({ call, from = 0, latencyFactor = 1, bandwidthFactor = 1 }) => ({
      call,
      fromBytes: from,
      latencyFactor,
      bandwidthFactor,
    }))
    .sort((a, b) => a.fromBytes - b.fromBytes);
  return {
    protocols,
    latencyUs: latency ?? 0,
    bytesPerUs: bandwidth ?? Infinity,
    overheadUs: overhead,
    rampUs: ramp,
    rampShare,
  };
}

export const checkLibrary = (library: unknown): Library => checkChoice('library', library ?? 'ccl', ['ccl', 'nccl']);

/** Without `ranks`, there is one on each device. */
export function place(topology: unknown, ranks: unknown, library?: unknown): Placement {
  const settings = readTopology(topology);
  const { devicesPerNode = 1, fabric, network } = settings;
  const size = checkInteger('ranks', ranks ?? (settings.nodes ?? 1) * devicesPerNode, 1, MAX_RANKS);
  const nodes = Math.min(size, settings.nodes ?? Math.ceil(size / devicesPerNode));
  if (size > nodes * devicesPerNode) {
    const room = `topology.nodes is ${nodes} and topology.devicesPerNode is ${devicesPerNode}`;
    throw new CclError('INVALID_ARGUMENT', `${size} ranks do not fit: ${room}`);
  }
  const perNode = settings.nodes === undefined ? devicesPerNode : size / nodes;
  return {
    name: settings.name || (settings.preset ?? 'custom'),
    ranks: size,
    nodes,
    hosts: Array.from({ length: size }, (_, rank) => Math.floor((rank + 0.5) / perNode)),
    memoryBytes: settings.memory,
    hardware: {
      devicesPerNode: Math.min(size, Math.ceil(perNode)),
      launchUs: settings.launch ?? 0,
      library: checkLibrary(library),
      fabric: { ...linkOf('fabric', fabric, size > nodes), switchBytesPerUs: fabric?.switchBandwidth },
      network: {
        ...linkOf('network', network, nodes > 1),
        ports: network?.ports ?? 1,
        deviceShare: network?.deviceShare ?? 0,
      },
    },
  };
}

/** One node whose transfers take `latencyUs`, whatever their size. */
export function placeAnywhere(ranks: unknown, latencyUs = 0): Placement {
  const size = checkInteger('ranks', ranks, 1, MAX_RANKS);
  const fabric = Object.assign(linkOf('fabric', { latency: latencyUs }, false), { switchBytesPerUs: undefined });
  const network = Object.assign(linkOf('network', {}, false), { ports: 1, deviceShare: 0 });
  const hardware = { devicesPerNode: size, launchUs: 0, library: 'ccl', fabric, network } as const;
  return { name: 'none', ranks: size, nodes: 1, hosts: new Array(size).fill(0), hardware, memoryBytes: undefined };
}

/** Adds ranks for newcomers. They take the nodes of the first ranks in turn. */
export function withRoomFor(placement: Placement, count: number): Placement {
  const { ranks, hosts } = placement;
  const spare = Array.from({ length: count }, (_, index) => hosts[index % ranks]);
  return count === 0 ? placement : { ...placement, ranks: ranks + count, hosts: [...hosts, ...spare] };
}
