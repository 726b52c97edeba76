// Data flows through links like water through pipes: a transfer has a head and a tail, and a rank passes the head on
// before the tail has come. So a transfer of any size is one event, and pipelining comes out by itself. Heads are held
// up by latency and by the messages before them, and tails by the bytes that their ports have yet to carry.

import type { Hardware, Link, Protocol } from '../topology/topology.js';

/** When a transfer's first and last bytes pass some point. */
export interface Flow {
  headUs: number;
  tailUs: number;
}

interface Delivery extends Flow {
  /** When its last byte left the sender. */
  readonly sentUs: number;
}

type Factors = Pick<Protocol, 'latencyFactor' | 'bandwidthFactor'>;

const PLAIN: Factors = { latencyFactor: 1, bandwidthFactor: 1 };

export function protocolOf({ protocols }: Link, call: Protocol['call'], bytes: number): Factors {
  if (protocols.length === 0) return PLAIN;
  const named = protocols.some((protocol) => protocol.call === call) ? call : undefined;
  return protocols.findLast((protocol) => protocol.call === named && protocol.fromBytes <= bytes) ?? PLAIN;
}

/** How a collective's transfers differ from a lone one. */
export interface Tuning {
  /** A collective has one for all its transfers. Any other transfer has its own, by its link and size. */
  readonly protocol: Factors | undefined;
  /** Whether its transfers are spread over all the network ports of their node. */
  readonly striped: boolean;
  /** What the time of its bytes on the fabric is multiplied by. */
  readonly fabricFactor: number;
  /** What its ranks add to a link's ramp. */
  readonly fillUs: number;
}

/** A link between two ranks that takes longer than its kind. */
export interface Impairment {
  readonly factor: number;
  readonly delayUs: number;
}

/** One direction of a port, which transfers share. */
class Port {
  private busyUntilUs = 0;

  /** Gives the time at which a transfer that needs the port for `us` is through. */
  carry(fromUs: number, us: number): number {
    if (us === 0) return fromUs;
    this.busyUntilUs = Math.max(this.busyUntilUs, fromUs) + us;
    return this.busyUntilUs;
  }
}

class Device {
  readonly fabricOut = new Port();
  readonly fabricIn = new Port();
  /** Each message takes its turn here. */
  readonly turns = new Port();
  sendsOnFabricUntilUs = 0;
}

class Node {
  readonly out = new Port();
  readonly in = new Port();
}

/** The links of a cluster, and how busy each is. */
export class Network {
  private readonly devices: Device[] = [];
  private readonly nodes: Node[] = [];
  private readonly ports: number;

  /**
   * `hosts` has each rank's node. With `period`, rank r stands for all the ranks r + k·period, which do as it does: what
   * it sends to them comes back to its own node's ports.
   */
  constructor(
    readonly hardware: Hardware,
    readonly hosts: readonly number[],
    private readonly options: {
      period?: number | undefined;
      impairmentOf?(from: number, to: number): Impairment | undefined;
    } = {},
  ) {
    this.ports = Math.min(hardware.network.ports, hardware.devicesPerNode);
  }

  /** Sends data that is at hand during `source`. Transfers must be sent in the order of their heads. */
  send(from: number, to: number, bytes: number, source: Flow, tuning: Tuning): Delivery {
    const { fabric, network } = this.hardware;
    const { factor, delayUs } = this.options.impairmentOf?.(from, to) ?? SOUND;
    const isRemote = this.hosts[from] !== this.hosts[to];
    const link = isRemote ? network : fabric;
    const sender = this.deviceOf(from);
    const { headUs, tailUs } = source;
    const { latencyFactor, bandwidthFactor } = tuning.protocol ?? protocolOf(link, 'send', bytes);
    const overheadUs = latencyFactor * link.overheadUs;
    const aloneUs = (factor * bytes) / (link.bytesPerUs * bandwidthFactor);
    const us = aloneUs * (isRemote ? 1 / this.ports : tuning.fabricFactor);
    const [out, into] = isRemote
      ? [this.nodeOf(from).out, this.nodeOf(to).in]
      : [sender.fabricOut, this.deviceOf(to).fabricIn];
    const outUs = out.carry(headUs, us);
    let throughUs = Math.max(outUs, into.carry(headUs, us));
    if (isRemote) {
      // Feeding the network takes time from a device's sends on the fabric, if it has any.
      const fedUs = sender.fabricOut.carry(headUs, aloneUs * network.deviceShare);
      if (sender.sendsOnFabricUntilUs > headUs) throughUs = Math.max(throughUs, fedUs);
      if (!tuning.striped) throughUs = Math.max(throughUs, headUs + aloneUs);
    } else if (us > 0) sender.sendsOnFabricUntilUs = outUs;
    const turnUs = sender.turns.carry(headUs, overheadUs);
    const latencyUs = factor * latencyFactor * link.latencyUs + delayUs;
    const sentUs = Math.max(throughUs + overheadUs, turnUs + us, tailUs);
    const rampedUs =
      throughUs + overheadUs + latencyFactor * rampLossUs(link, tuning, (throughUs - headUs) / latencyFactor);
    return { headUs: turnUs + latencyUs, tailUs: Math.max(rampedUs, sentUs) + latencyUs, sentUs };
  }

  /** When a message arrives. Messages are small and have a connection of their own, so they share nothing. */
  messageUs(from: number, to: number, bytes: number, nowUs: number): number {
    const { factor, delayUs } = this.options.impairmentOf?.(from, to) ?? SOUND;
    const link = this.hosts[from] === this.hosts[to] ? this.hardware.fabric : this.hardware.network;
    const { latencyFactor, bandwidthFactor } = protocolOf(link, 'send', bytes);
    return (
      nowUs +
      factor * (latencyFactor * (link.overheadUs + link.latencyUs) + bytes / (link.bytesPerUs * bandwidthFactor)) +
      delayUs
    );
  }

  private deviceOf(rank: number): Device {
    const index = rank % (this.options.period ?? Infinity);
    this.devices[index] ??= new Device();
    return this.devices[index];
  }

  private nodeOf(rank: number): Node {
    const index = this.options.period ? 0 : this.hosts[rank];
    this.nodes[index] ??= new Node();
    return this.nodes[index];
  }
}

const SOUND: Impairment = { factor: 1, delayUs: 0 };

/** A burst starts at a share of a link's bandwidth, and gets all of it once that has cost it `rampUs`. */
function rampLossUs({ rampUs, rampShare }: Link, { fillUs }: Tuning, busyUs: number): number {
  return rampUs === 0 ? 0 : Math.min(rampUs + fillUs, busyUs * (1 / rampShare - 1));
}
