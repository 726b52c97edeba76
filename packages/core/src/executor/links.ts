import type { DType } from '../data/dtype.js';

/** What a tile says about itself. */
export interface TileLabel {
  /** The low 32 bits of the call's number. */
  readonly call: number;
  readonly fingerprint: bigint;
  readonly dtype: DType;
}

/** The piece of a block that moves at one time. */
export interface Tile extends TileLabel {
  /** Aligned for the dtype's array class. */
  readonly data: Uint8Array;
}

/** The reading end of a queue. */
export interface Inbox {
  /** The oldest tile, which stays valid until it is released. */
  peek(): Tile | undefined;
  /** Drops the oldest tile, and frees its room. */
  release(): void;
}

/** The writing end of a queue. */
export interface Outbox {
  /** Whether a tile of this size fits now. */
  ready(bytes: number): boolean;
  /** Room for the next tile, aligned for any dtype. */
  reserve(bytes: number): Uint8Array;
  /** Sends what was reserved. */
  commit(label: TileLabel): void;
}

/** One rank's queues, as the TypeScript executor uses them. They move tiles and know no collective. */
export interface Links {
  /** Equal on every rank. */
  readonly tileBytes: number;
  /** What `peer` writes to this rank under that number. */
  inbox(peer: number, queue: number): Inbox;
  /** What `peer` reads from this rank under that number. */
  outbox(peer: number, queue: number): Outbox;
}
