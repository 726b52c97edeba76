import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { CclError } from '@ccl/core';
import type { Fault } from '@ccl/core/backend';
import { natively } from '../native/addon.js';
import type { RdmaDevice } from './device.js';
import type { NativeGateway, Place } from './native.js';

/** For this long after a completion the next is polled for, on every turn of the event loop, and then slept on. */
const EAGER_POLL_MS = 0.3;

/** Reads and writes peers' registered memory. Requests to one peer take effect in order. */
export class Gateway {
  /** What the other members need to connect. */
  readonly card: readonly number[];
  private readonly native: NativeGateway;
  private readonly pending = new Map<number, { peer: number; settle(fault: Fault | undefined): void }>();
  /** For each peer whose connection has failed, why. */
  private readonly faults = new Map<number, Fault>();
  private nextId = 1;
  private isPolling = false;

  /** `members` and `peers` are start-up ranks. It connects only to the members that are `peers`. */
  constructor(
    private readonly device: RdmaDevice,
    private readonly members: readonly number[],
    peers: readonly number[],
  ) {
    this.native = natively(() => device.native.newGateway(peers));
    this.card = device.cardOf(this.native, members, peers);
  }

  /** No member may make a request until all have done this. */
  connect(index: number, cards: readonly (readonly number[])[]): void {
    this.device.connect(this.native, this.members, index, cards);
  }

  /** Both places must stay registered until it settles or the gateway is closed. */
  request(
    verb: 'read' | 'write',
    peer: number,
    local: Place,
    remote: Place,
    bytes: number,
  ): Promise<Fault | undefined> {
    return new Promise((settle) => {
      if (this.faults.has(peer)) return settle(this.faults.get(peer));
      this.pending.set(this.nextId, { peer, settle });
      this.guard(() => this.native[verb](peer, local, remote, bytes, this.nextId++));
      if (!this.isPolling) this.poll();
    });
  }

  /** The adapter touches no memory for it after this. Pending requests never settle. */
  close(): void {
    this.pending.clear();
    this.native.close();
  }

  private async poll(): Promise<void> {
    this.isPolling = true;
    for (let lastMs = performance.now(); this.pending.size > 0; ) {
      const sleeps = performance.now() - lastMs > EAGER_POLL_MS;
      if (sleeps) this.guard(() => this.native.arm());
      if (this.collect()) lastMs = performance.now();
      else if (sleeps && this.pending.size > 0) await new Promise<void>((wake) => this.native.sleep(wake));
      else await yieldTurn();
    }
    this.isPolling = false;
  }

  private collect(): boolean {
    const before = this.pending.size;
    this.guard(() => {
      for (const { id, peer, fault } of this.native.collect()) {
        if (fault) this.fail(fault, peer);
        this.pending.get(id)?.settle(undefined);
        this.pending.delete(id);
      }
    });
    return this.pending.size < before;
  }

  /** If the adapter refuses a call, no connection can be trusted. */
  private guard(action: () => void): void {
    try {
      natively(action);
    } catch (error) {
      const { code = 'DEVICE', message } = error as CclError;
      for (const member of this.members) this.fail({ code, message }, member);
    }
  }

  private fail(fault: Fault, failed: number): void {
    this.faults.set(failed, fault);
    for (const [id, { peer, settle }] of this.pending) if (peer === failed && this.pending.delete(id)) settle(fault);
  }
}
