import type { DType } from '../data/dtype.js';

/** What a tile says about itself. */
export interface TileLabel {
  /** The low 32 bits of the call's number. */
  readonly call: number;
  readonly fingerprint: bigint;
  readonly dtype: DType;
}

export interface Tile extends TileLabel {
  /** Aligned for the dtype's array class. */
  readonly data: Uint8Array;
}

/** The reading end of a queue. */
export interface Inbox {
  /** The oldest tile, which stays valid until it is released. */
  peek(): Tile | undefined;
  release(): void;
}

/** The writing end of a queue. */
export interface Outbox {
  /** Whether a tile of this size fits now. */
  ready(bytes: number): boolean;
  /** Room for the next tile, aligned for any dtype. */
  reserve(bytes: number): Uint8Array;
  commit(label: TileLabel): void;
}

/** One rank's queues, as the TypeScript executor uses them. They move tiles and know no collective. */
export interface Links {
  /** Equal on every rank. */
  readonly tileBytes: number;
  inbox(peer: number, queue: number): Inbox;
  outbox(peer: number, queue: number): Outbox;
}
