// The face of native/addon/rdma.cc. Any function may throw an Error with one of core's codes.

import type { Fault } from '@ccl/core/backend';

/** A place in registered memory. */
export interface Place {
  readonly address: number;
  readonly key: number;
}

export const past = ({ address, key }: Place, bytes: number): Place => ({ address: address + bytes, key });

/** Memory to register. A `buffer` is kept alive meanwhile, and a `dmabuf` starts at `address`. */
export interface Extent {
  readonly address: number;
  readonly bytes: number;
  readonly buffer?: ArrayBufferLike;
  readonly dmabuf?: number;
}

/** What peers that know the key may do. */
export type Access = 'none' | 'read' | 'all';

export interface Region {
  readonly local: Place;
  readonly remote: Place;
  close(): void;
}

/** A connection to each of some peers. Both ends must connect before either uses it. */
export interface Connections {
  numberFor(peer: number): number;
  connect(peer: number, address: readonly number[], number: number): void;
  close(): void;
}

export interface NativeGateway extends Connections {
  /** An `id` of 0 is not reported. */
  write(peer: number, local: Place, remote: Place, bytes: number, id: number): void;
  read(peer: number, local: Place, remote: Place, bytes: number, id: number): void;
  /** The requests that have ended. After a fault, no other request to that peer is reported. */
  collect(): { id: number; peer: number; fault?: Fault }[];
  /** Makes the next completion end a `sleep`. */
  arm(): void;
  /** It may also wake for nothing. */
  sleep(wake: () => void): void;
}

export interface NativeDevice {
  readonly address: readonly number[];
  /** For an engine, which takes them over. */
  newLinks(peers: readonly number[]): Connections;
  newGateway(peers: readonly number[]): NativeGateway;
  register(span: Extent, access: Access): Region & { readonly isDetachable: boolean };
  /** What has been made on it stays open. */
  close(): void;
}

export interface DeviceOptions {
  readonly device: string;
  readonly port: number;
  readonly gidIndex: number;
  readonly timeout: number;
  readonly trafficClass: number;
  readonly serviceLevel: number;
  readonly partitionIndex: number;
}
