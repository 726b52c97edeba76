import { CclError } from '@ccl/core';
import type { DirectWindow, Route } from '@ccl/core/backend';
import type { Machine } from '../launch/machine.js';
import { natively } from '../native/addon.js';
import type { RdmaSettings } from './choose.js';
import { RdmaDevice } from './device.js';
import type { Connections } from './native.js';
import { RdmaWindow } from './window.js';

/** Every rank hears every connection's number at start-up. */
const MAX_RDMA_RANKS = 1024;

/** One rank's RDMA under `transport: 'ib'`: the connections for its engine, and its windows. */
export class RdmaLinks {
  readonly device: RdmaDevice;
  readonly connections: Connections;
  /** What the other ranks need to connect. */
  readonly card: readonly number[];
  private readonly ranks: readonly number[];
  private readonly windows = new Set<RdmaWindow>();

  constructor(
    settings: RdmaSettings,
    private readonly rank: number,
    machines: readonly Machine[],
  ) {
    if (machines.length > MAX_RDMA_RANKS)
      throw new CclError('LIMIT', `transport 'ib' takes at most ${MAX_RDMA_RANKS} ranks, not ${machines.length}`);
    const localRank = machines.slice(0, rank).filter(({ host }) => host === machines[rank].host).length;
    this.ranks = [...machines.keys()];
    const peers = this.ranks.toSpliced(rank, 1);
    this.device = RdmaDevice.open(settings, { localRank });
    try {
      this.connections = natively(() => this.device.native.newLinks(peers));
    } catch (error) {
      this.device.close();
      throw error;
    }
    this.card = this.device.cardOf(this.connections, this.ranks, peers);
  }

  connect(cards: readonly (readonly number[])[]): void {
    this.device.connect(this.connections, this.ranks, this.rank, cards);
  }

  /** Members on the same host are reached through the adapter too, which takes none of their time. */
  expose(buffer: Uint8Array, route: Route): DirectWindow | undefined {
    if (route.members.length === 1) return undefined;
    const window = new RdmaWindow(this.device, route, buffer, (closed) => this.windows.delete(closed));
    this.windows.add(window);
    return window;
  }

  closeWindows(): void {
    for (const window of this.windows) window.close();
  }

  close(): void {
    this.closeWindows();
    this.connections.close();
    this.device.close();
  }
}
