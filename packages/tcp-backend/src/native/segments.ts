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
  /** Why shared memory cannot be used, and the fix, in whole sentences. */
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
      const isTooLarge = /too large/i.test(reasonText(error));
      const fix = isTooLarge ? 'Lift the limit on file size with "ulimit -f unlimited".' : 'Allow memfd_create.';
      this.problem = `${reasonText(error)}. ${fix}`;
    }
  }

  get own(): number {
    return this.segment?.fd ?? -1;
  }

  open(peer: number, offer: SegmentOffer | undefined): void {
    // A peer that has none says why itself.
    if (!offer) return;
    try {
      if (!/^\/proc\/\d+\/fd\/\d+$/.test(offer.path)) throw new Error('its path is malformed');
      const fd = openSync(offer.path, 'r+');
      this.peers.set(peer, fd);
      const cookie = Buffer.alloc(offer.cookie.length);
      readSync(fd, cookie, { position: 0 });
      if (cookie.toString() !== offer.cookie) throw new Error(`${offer.path} is another file`);
    } catch (error) {
      const fix = 'Run the ranks of a host as one user, with their own /proc mounted.';
      this.problem ??= `cannot open rank ${peer}'s shared memory: ${reasonText(error)}. ${fix}`;
    }
  }

  close(): void {
    this.segment?.close();
    for (const fd of this.peers.values()) closeSync(fd);
    this.peers.clear();
  }
}
