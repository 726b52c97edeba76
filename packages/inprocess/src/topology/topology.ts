import type { Pattern } from '@ccl/core/internal';

/** The library whose times are modelled. */
export type Library = 'ccl' | 'nccl';

/** How a library uses a link from some size of call on, as NCCL changes from LL to LL128 to Simple. */
interface ProtocolSettings {
  /** A collective, or `'send'` for all other transfers. The protocols without one are for the calls that have none. */
  readonly call?: Pattern | 'send';
  /** The larger of one rank's input and output, such as `'64 KiB'`. */
  readonly from?: string | number;
  /** What the link's times and its bandwidth are multiplied by. */
  readonly latencyFactor?: number;
  readonly bandwidthFactor?: number;
}

/** One kind of link, as people write it. Quantities have units, such as `'5 us'`, `'25 GB/s'` or `'200 Gb/s'`. */
interface LinkSettings {
  readonly latency?: string;
  /** Of one port, in each direction. */
  readonly bandwidth?: string;
  /** How long each message keeps its sender from sending the next. */
  readonly overhead?: string;
  /** A burst runs at `rampShare` of the bandwidth until that has cost it this long, and more among many ranks. */
  readonly ramp?: string;
  readonly rampShare?: number;
  /** A collective follows those of the network if its ranks are on several nodes. A file with any has version 2. */
  readonly protocols?: readonly ProtocolSettings[];
}

/**
 * A cluster of like nodes. It is also the form of a topology file, where `version` is needed. What is left out comes
 * from `preset`. Without one, the links that are used need a latency and a bandwidth.
 *
 * @example
 * ```ts
 * simulator({ ranks: 32, topology: { preset: 'dgx-h100', network: { bandwidth: '100 Gb/s', ports: 2 } } });
 * ```
 */
export interface Topology {
  readonly version?: 1 | 2;
  readonly name?: string;
  readonly preset?: string;
  /** Ranks are spread evenly over this many. Without it they fill one node after another. */
  readonly nodes?: number;
  readonly devicesPerNode?: number;
  /** Of each device, such as `'80 GiB'`. */
  readonly memory?: string | number;
  /** A collective takes at least this long for each device in use on a node. */
  readonly launch?: string;
  /** Within a node. Each device has one port. */
  readonly fabric?: LinkSettings & {
    /** How fast its switch can all-reduce a buffer, if it can. */
    readonly switchBandwidth?: string;
  };
  /** Between nodes. A node's devices share its ports. */
  readonly network?: LinkSettings & {
    readonly ports?: number;
    /** How much of a transfer's time on a port is taken from its sender's work on the fabric. */
    readonly deviceShare?: number;
  };
}

export interface Protocol {
  readonly call: Pattern | 'send' | undefined;
  readonly fromBytes: number;
  readonly latencyFactor: number;
  readonly bandwidthFactor: number;
}

export interface Link {
  /** In order of size. */
  readonly protocols: readonly Protocol[];
  readonly latencyUs: number;
  readonly bytesPerUs: number;
  readonly overheadUs: number;
  readonly rampUs: number;
  readonly rampShare: number;
}

/** A topology in the clock's units, for ranks that have been placed on it. */
export interface Hardware {
  /** Those in use. */
  readonly devicesPerNode: number;
  readonly launchUs: number;
  readonly library: Library;
  readonly fabric: Link & { readonly switchBytesPerUs: number | undefined };
  readonly network: Link & { readonly ports: number; readonly deviceShare: number };
}
