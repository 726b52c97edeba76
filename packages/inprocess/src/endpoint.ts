import type { HostDevice } from '@ccl/core';
import {
  afterRealTime,
  type Bound,
  type Endpoint,
  Executor,
  hostDevice,
  type Listener,
  type Message,
  type Settings,
  type Topology,
  type Work,
} from '@ccl/core/backend';
import type { Cluster } from './cluster.js';

const TILE_BYTES = 64 * 1024;

/** One simulated rank. It has its own memory and its own executor, and sees the others only through links. */
export class SimulatedEndpoint implements Endpoint<HostDevice> {
  readonly size: number;
  readonly localRank: number;
  readonly topology: Topology;
  readonly settings: Settings;
  readonly device = hostDevice;
  readonly info = { backend: 'simulator', engine: 'portable', transports: ['simulated'] };
  readonly eager = false;
  private readonly executor: Executor;
  private scheduled = false;

  constructor(
    private readonly cluster: Cluster,
    readonly rank: number,
  ) {
    ({ size: this.size, topology: this.topology, settings: this.settings } = cluster);
    this.localRank = rank;
    const links = {
      tileBytes: TILE_BYTES,
      inbox: (peer: number, queue: number) => cluster.queue(peer, rank, queue),
      outbox: (peer: number, queue: number) => cluster.queue(rank, peer, queue),
    };
    this.executor = new Executor(links, this.wake);
    cluster.wakers[rank] = this.wake;
  }

  listen(listener: Listener): void {
    this.cluster.live.set(this.rank, listener);
  }

  post(to: number, message: Message): void {
    this.cluster.send(this.rank, to, (listener) => listener.message(this.rank, message));
  }

  bind(work: Work): Bound {
    const bound = this.executor.bind(work);
    if (!work.together) return bound;
    return (input, output) => {
      const start = bound(input, output);
      return (call) => {
        const met = this.cluster.meetings.attend(work.route, call);
        return start(call)?.then((fault) => fault ?? met.then(() => undefined));
      };
    };
  }

  async cancel(): Promise<void> {
    this.executor.cancel();
  }

  after(ms: number, fire: () => void): () => void {
    this.cluster.watch.update();
    return afterRealTime(ms, fire);
  }

  async close(): Promise<void> {
    const { cluster, rank } = this;
    cluster.live.delete(rank);
    const fault = { code: 'PEER_LOST', message: 'it has ended', exited: true } as const;
    for (const peer of cluster.live.keys()) cluster.send(rank, peer, (listener) => listener.lost(rank, fault));
    cluster.watch.update();
  }

  private readonly wake = (): void => {
    if (this.scheduled) return;
    this.scheduled = true;
    this.cluster.scheduler.add(this.step);
  };

  private readonly step = (): void => {
    this.scheduled = false;
    if (this.executor.advance()) this.wake();
  };
}
