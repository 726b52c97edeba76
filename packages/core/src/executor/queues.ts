// The queues as the executor itself uses them. They are those of `links.ts` without an array or a label for each tile,
// and with loans.

import { type Fingerprint, fingerprintFrom } from '../backend/fingerprint.js';
import type { DType } from '../data/dtype.js';
import { Place, placeOf } from './kernels.js';
import type { Links } from './links.js';

/** The reading end of a queue. After `peek` has found a tile, its fields describe that tile until it is released. */
export interface Inlet extends Pick<Fingerprint, 'low' | 'high'> {
  readonly place: Place;
  readonly byteLength: number;
  /** The low 32 bits of the call's number, with a sign. */
  readonly call: number;
  peek(): boolean;
  /** False if the tile is a loan that its writer has taken back, so that what was read may be wrong. */
  hasHeld(): boolean;
  release(): void;
}

/** The writing end of a queue. */
export interface Outlet {
  ready(bytes: number): boolean;
  /** Room for the next tile. */
  reserve(bytes: number): Place;
  /** Makes memory of the caller's the next tile, if the reader can work on it there, and says whether it has. */
  borrow(place: Place, bytes: number): boolean;
  /** Sends what was reserved or borrowed. */
  commit(call: number, fingerprint: Fingerprint, dtype: DType): void;
  /** Whether the reader has released every loan. */
  isReturned(): boolean;
}

export interface Queues {
  readonly tileBytes: number;
  inlet(peer: number, queue: number): Inlet;
  outlet(peer: number, queue: number): Outlet;
  /** The buffer that tiles lie in, if a caller's buffer is another name for that. Otherwise the caller's. */
  canonical(buffer: ArrayBufferLike): ArrayBufferLike;
}

export const NOWHERE = new Place(new ArrayBuffer(0), 0);

/** Links may drop a queue and make it anew, so it is looked up at each use. */
class LinkInlet implements Inlet {
  place = NOWHERE;
  byteLength = 0;
  call = 0;
  low = 0;
  high = 0;

  constructor(
    private readonly links: Links,
    private readonly peer: number,
    private readonly queue: number,
  ) {}

  peek(): boolean {
    const tile = this.links.inbox(this.peer, this.queue).peek();
    if (!tile) return false;
    this.place = placeOf(tile.data);
    this.byteLength = tile.data.length;
    ({ low: this.low, high: this.high } = fingerprintFrom(tile.fingerprint));
    this.call = tile.call | 0;
    return true;
  }

  hasHeld(): boolean {
    return true;
  }

  release(): void {
    this.place = NOWHERE;
    this.links.inbox(this.peer, this.queue).release();
  }
}

function outletOf(links: Links, peer: number, queue: number): Outlet {
  return {
    ready: (bytes) => links.outbox(peer, queue).ready(bytes),
    reserve: (bytes) => placeOf(links.outbox(peer, queue).reserve(bytes)),
    borrow: () => false,
    commit: (call, fingerprint, dtype) =>
      links.outbox(peer, queue).commit({ call: call >>> 0, fingerprint: fingerprint.toBigInt(), dtype }),
    isReturned: () => true,
  };
}

export const queuesOver = (links: Links): Queues => ({
  tileBytes: links.tileBytes,
  inlet: (peer, queue) => new LinkInlet(links, peer, queue),
  outlet: (peer, queue) => outletOf(links, peer, queue),
  canonical: (buffer) => buffer,
});
