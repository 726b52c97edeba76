import type { Socket } from 'node:net';
import type { HostDevice } from '@ccl/core';
import { queuesOf } from '@ccl/core/backend';
import { type AnyEndpoint, afterReading, dtypeCode } from '@ccl/core/internal';
import type { Sockets } from './bootstrap/mesh.js';
import { Control } from './control/control.js';
import { type Capacity, capacityOf, type DataPlane, tileBytesFor } from './data-plane.js';
import { HostMemory } from './host-memory.js';
import { isLoopback } from './launch/address.js';
import type { Config } from './launch/config.js';
import { isCrowded, isRationed, type Machine } from './launch/machine.js';
import { type Addon, natively } from './native/addon.js';
import { NativePlane } from './native/native-plane.js';
import type { Segments } from './native/segments.js';
import { PortablePlane } from './portable/portable-plane.js';
import type { RdmaLinks } from './rdma/links.js';
import { type Surroundings, stationOf } from './station.js';
import { checkFits, type Tuning } from './tuning.js';

/** How many ranks' buffers one process may come to map, in a quarter of its addresses. */
const MAX_ARENAS = 512;

/**
 * How long a waiting rank polls at most. It covers a peer that is late by a short stretch of computing, or whose
 * core another process has for a time slice. If this rank slept meanwhile, the scheduler would bring the peer to its core.
 */
const LONGEST_SPIN_MS = 10;
/** Under a CPU quota, polling uses up time that the ranks need. This still covers a peer's waking from its sleep. */
const RATIONED_SPIN_MS = 0.2;

/** All that is known once the ranks have agreed and connected. `segments` and `rdma` are set if they are in use. */
export interface Connected {
  readonly rank: number;
  readonly localRank: number | undefined;
  /** That of the rank's earlier endpoints, if its job may grow. */
  readonly memory?: HostMemory | undefined;
  readonly machines: readonly Machine[];
  readonly sockets: Sockets;
  readonly addon: Addon | undefined;
  readonly segments?: Segments | undefined;
  readonly rdma?: RdmaLinks | undefined;
  readonly tuning: Tuning | undefined;
  readonly surroundings: Surroundings;
}

/** Puts a rank's control connections and its engine together. */
export function assemble(config: Config, connected: Connected): AnyEndpoint<HostDevice> {
  const { rank, machines, sockets, addon, segments, rdma, tuning } = connected;
  const size = machines.length;
  const hostNames = machines.map(({ host }) => host);
  const hosts = hostNames.map((name) => hostNames.indexOf(name));
  const sharedMemory = segments !== undefined && hosts.every((host) => host === 0);
  const links = sharedMemory ? 'shared memory' : addon && !rdma ? 'native TCP' : 'other';
  const capacity = capacityOf(tuning?.tileBytes ?? tileBytesFor(size, links));
  const linkTo = (peer: number) => (segments?.peers.has(peer) ? 'shm' : rdma ? 'ib' : 'tcp');
  const transports = [...new Set([...sockets.data.keys()].map(linkTo))].sort();
  if (tuning) checkFits(tuning, { ranks: size, hosts: new Set(hosts).size, transports });
  const { memory = new HostMemory() } = connected;
  let detach: (() => void) | undefined;
  const plane: DataPlane = addon
    ? natively(() => takeOverSockets(addon, config, connected, capacity, memory))
    : new PortablePlane(sockets.data, size, capacity);
  const bySocket = [...sockets.data.keys()].filter((peer) => linkTo(peer) === 'tcp');
  const control = new Control(sockets, (peer) => hosts[peer] !== hosts[rank], new Set(bySocket));
  return {
    rank,
    size,
    localRank: connected.localRank ?? 0,
    device: memory.device,
    info: { backend: 'tcp', engine: addon ? 'native' : 'portable', transports },
    topology: { hosts, sharedMemory, tuned: tuning?.rules && { size, rules: tuning.rules } },
    settings: config.settings,
    station: stationOf(connected.surroundings, addon),
    eager: true,
    listen(listener) {
      detach = memory.attach(listener, plane.provide?.bind(plane));
      control.listen(listener);
      plane.watch((fault) => {
        const { code, message, peer } = fault;
        if (peer === undefined)
          return listener.fail({ code, message: `on rank ${rank}: ${message}`, worldRanks: [rank] });
        // An adapter refuses requests as its process dies, a moment before the exit shows.
        if (code === 'DEVICE') return listener.severed(peer, fault);
        if (code !== 'PEER_LOST') return listener.lost(peer, { code, message, exited: false });
        control.onDrained(peer);
        listener.severed(peer, fault);
      });
    },
    post: (to, message) => control.post(to, message),
    ...plane.plans,
    envelopes: plane.envelopes,
    polling: plane.polling,
    markLosers:
      addon &&
      ((dtype, own, winners, indexType, indices) =>
        addon.markLosers(dtypeCode(dtype), dtypeCode(indexType), own, winners, indices)),
    expose: rdma?.expose.bind(rdma),
    async cancel() {
      plane.cancel();
      rdma?.closeWindows();
    },
    discard(context) {
      for (const queue of queuesOf(context)) plane.discard(queue);
    },
    after: afterReading,
    async close() {
      await control.close();
      plane.close();
      rdma?.close();
      detach?.();
    },
  };
}

/** A socket's descriptor. Node has no public way to it. */
function descriptorOf(socket: Socket): number {
  const fd = (socket as unknown as { _handle: { fd: number } | null })._handle?.fd;
  if (fd === undefined) throw new Error('a connection was closed');
  return fd;
}

function takeOverSockets(
  addon: Addon,
  config: Config,
  connected: Connected,
  capacity: Capacity,
  memory: HostMemory,
): DataPlane {
  const { rank, machines, sockets, segments } = connected;
  const own = machines[rank];
  const peers = machines.map((_, peer) => {
    // An RDMA link has no use for a socket, whose other end may be closed by now.
    const socket = connected.rdma && !segments?.peers.has(peer) ? undefined : sockets.data.get(peer);
    return (
      socket && {
        socket: descriptorOf(socket),
        segment: segments?.peers.get(peer) ?? -1,
        loopback: isLoopback(socket.remoteAddress ?? ''),
      }
    );
  });
  const neighbours = segments?.peers.size ?? 0;
  const threadMates = machines.filter(({ host, thread }) => host === own.host && thread === own.thread).length;
  const plane = new NativePlane(addon, {
    ...capacity,
    rank,
    peers,
    segment: segments?.own ?? -1,
    rdma: connected.rdma?.connections,
    simd: config.simd ?? addon.simd[0],
    lendableBytes: neighbours > 0 && neighbours * threadMates <= MAX_ARENAS ? memory.mostSharedBytes : 0,
    crowded: isCrowded(own, machines),
    // Polling would keep the ranks that share this thread from answering.
    longestSpinMs: threadMates > 1 ? 0 : isRationed(own, machines) ? RATIONED_SPIN_MS : LONGEST_SPIN_MS,
  });
  for (const socket of sockets.data.values()) socket.destroy();
  connected.rdma?.connections.close();
  return plane;
}
