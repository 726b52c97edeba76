import type { Listener, Message } from '@ccl/core/backend';
import { Connection, unreachable } from './connection.js';
import type { DataPlane } from './data-plane.js';
import type { Sockets } from './rendezvous/mesh.js';
import { Vigil } from './vigil.js';

/** After this much silence the kernel starts to probe, once a second, ten times. A busy process's kernel still answers. */
const KEEP_ALIVE_MS = 10_000;
/** How long closing waits for a peer to close its side. */
const LINGER_MS = 500;

/**
 * Carries core's messages, on one connection to each peer. A vanished host shows on another, which stays idle, since
 * keep-alive pauses while data is in flight.
 */
export class Control {
  private readonly connections = new Map<number, Connection>();

  constructor(
    private readonly sockets: Pick<Sockets, 'control' | 'watch'>,
    plane: DataPlane,
  ) {
    const vigil = new Vigil(() => plane.giveWay?.() ?? false);
    for (const [peer, socket] of sockets.control)
      this.connections.set(peer, new Connection(socket, vigil, plane.shortcutTo?.(peer, socket)));
  }

  listen(listener: Listener): void {
    for (const [peer, connection] of this.connections) connection.listen(peer, listener);
    for (const [peer, socket] of this.sockets.watch) {
      socket.on('error', (error) => listener.lost(peer, unreachable(error)));
      // A killed process may end its other connection with a reset, which is sent only once, so that one is probed.
      socket.on('end', () => this.sockets.control.get(peer)?.setKeepAlive(true, 1000));
      socket.setKeepAlive(true, KEEP_ALIVE_MS).resume().unref();
    }
  }

  post(to: number, message: Message): void {
    this.connections.get(to)?.post(message);
  }

  async close(): Promise<void> {
    const connections = [...this.connections.values()];
    const timer = setTimeout(() => {
      for (const { socket } of connections) socket.destroy();
    }, LINGER_MS);
    await Promise.all(connections.map((connection) => connection.close()));
    clearTimeout(timer);
    for (const socket of this.sockets.watch.values()) socket.destroy();
  }
}
