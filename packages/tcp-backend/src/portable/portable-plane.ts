import type { Socket } from 'node:net';
import { type Bound, Executor, type Listener, type Work } from '@ccl/core/backend';
import { reasonText } from '@ccl/core/internal';
import type { Capacity, DataPlane } from '../data-plane.js';
import { SocketLink } from './socket-link.js';

/** The longest that the event loop is kept from its timers. */
const SLICE_MS = 2;

/** Executes plans with the TypeScript executor, over `node:net`. */
export class PortablePlane implements DataPlane {
  private readonly links = new Map<number, SocketLink>();
  private readonly executor: Executor;
  private scheduled = false;

  constructor(sockets: ReadonlyMap<number, Socket>, capacity: Capacity) {
    for (const [peer, socket] of sockets) this.links.set(peer, new SocketLink(socket, capacity));
    const queue = (peer: number, id: number) => (this.links.get(peer) as SocketLink).queue(id);
    this.executor = new Executor({ tileBytes: capacity.tileBytes, inbox: queue, outbox: queue }, this.wake);
  }

  listen(listener: Listener): void {
    for (const [peer, link] of this.links) {
      link.socket.on('close', () =>
        listener.severed(peer, { code: 'PEER_LOST', message: 'its data connection has ended' }),
      );
      // An encrypted socket stays open after an error.
      link.socket.on('error', () => link.socket.destroy());
      link.socket.on('data', (chunk) => {
        try {
          link.receive(chunk);
          this.wake();
        } catch (error) {
          listener.lost(peer, { code: 'PROTOCOL', message: reasonText(error), exited: false });
          link.socket.destroy();
        }
      });
      link.socket.resume().unref();
    }
  }

  bind(work: Work): Bound {
    return this.executor.bind(work);
  }

  cancel(): void {
    this.executor.cancel();
  }

  close(): void {
    this.cancel();
    for (const { socket } of this.links.values()) socket.removeAllListeners('close').destroy();
  }

  private readonly wake = (): void => {
    if (!this.scheduled) setImmediate(this.work);
    this.scheduled = true;
  };

  private readonly work = (): void => {
    this.scheduled = false;
    const end = performance.now() + SLICE_MS;
    for (const { socket } of this.links.values()) socket.cork();
    while (!this.scheduled && this.executor.advance()) if (performance.now() > end) this.wake();
    for (const { socket } of this.links.values()) socket.uncork();
  };
}
