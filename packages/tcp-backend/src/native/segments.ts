import { randomBytes } from 'node:crypto';
import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import { reasonText } from '@ccl/core/internal';
import { capacityOf, TILE_SIZES } from '../data-plane.js';
import type { Addon } from './addon.js';

/** How another process on the host finds a rank's shared memory, and knows that it has found the right thing. */
export interface SegmentOffer {
  readonly path: string;
  readonly cookie: string;
}

/**
 * A rank's shared memory and its neighbours', during start-up. A segment has no name. It is opened through its owner's
 * entry in /proc, which only processes that could read the owner's memory anyway may do.
 */
export class Segments {
  readonly offer: SegmentOffer | undefined;
  readonly peers = new Map<number, number>();
  /** Why shared memory cannot be used. */
  problem: string | undefined;
  private readonly segment: ReturnType<Addon['createSegment']> | undefined;

  constructor(addon: Addon, size: number) {
    try {
      // Only the pages in use take memory, so it is sized for the largest tiles.
      this.segment = addon.createSegment(size, capacityOf(Math.max(...TILE_SIZES)));
      const cookie = randomBytes(16).toString('hex');
      writeSync(this.segment.fd, cookie, 0);
      this.offer = { path: `/proc/${process.pid}/fd/${this.segment.fd}`, cookie };
    } catch (error) {
      this.problem = reasonText(error);
    }
  }

  get own(): number {
    return this.segment?.fd ?? -1;
  }

  open(peer: number, offer: SegmentOffer | undefined): void {
    try {
      if (!offer || !/^\/proc\/\d+\/fd\/\d+$/.test(offer.path)) throw new Error('it has none');
      const fd = openSync(offer.path, 'r+');
      this.peers.set(peer, fd);
      const cookie = Buffer.alloc(offer.cookie.length);
      readSync(fd, cookie, { position: 0 });
      if (cookie.toString() !== offer.cookie) throw new Error(`${offer.path} is another file`);
    } catch (error) {
      this.problem ??= `cannot open rank ${peer}'s shared memory: ${reasonText(error)}`;
    }
  }

  close(): void {
    this.segment?.close();
    for (const fd of this.peers.values()) closeSync(fd);
    this.peers.clear();
  }
}
