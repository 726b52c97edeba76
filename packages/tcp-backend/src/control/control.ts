import type { Socket } from 'node:net';
import type { Listener, Loss, Message } from '@ccl/core/backend';
import { afterReading } from '@ccl/core/internal';
import type { Sockets } from '../bootstrap/mesh.js';
import { Connection } from './connection.js';

/** How long closing waits for the kernel to take what was posted. */
const LINGER_MS = 500;
/** How long the news of an exit waits for the end of the peer's data connection. */
const DRAIN_MS = 200;

const EXITED: Loss = { code: 'PEER_LOST', message: 'its process has ended', exited: true };

/** Carries core's control messages, and tells it which peers are lost. */
export class Control {
  private readonly connections = new Map<number, Connection>();
  /** For each peer that has exited while its envelopes may still be on their way, what reports that. */
  private readonly exits = new Map<number, { report(): void; stop(): void }>();

  /** `undrained` has the peers whose envelopes come by a socket. */
  constructor(
    { incoming, outgoing }: Sockets,
    isRemote: (peer: number) => boolean,
    private readonly undrained: Set<number>,
  ) {
    for (const [peer, socket] of incoming)
      this.connections.set(peer, new Connection(socket, outgoing.get(peer) as Socket, isRemote(peer)));
  }

  listen(listener: Listener): void {
    for (const [peer, connection] of this.connections) {
      const report = () => listener.lost(peer, EXITED);
      connection.listen(peer, listener, () => {
        if (!this.undrained.has(peer)) return report();
        const stop = afterReading(DRAIN_MS, report);
        this.exits.set(peer, { report, stop });
      });
    }
  }

  /** The peer's data link has ended, and all that came by it has been delivered. */
  onDrained(peer: number): void {
    this.undrained.delete(peer);
    this.connections.get(peer)?.doubt();
    this.exits.get(peer)?.stop();
    this.exits.get(peer)?.report();
  }

  post(to: number, message: Message): void {
    this.connections.get(to)?.post(message);
  }

  async close(): Promise<void> {
    const connections = [...this.connections.values()];
    const destroyAll = () => {
      for (const connection of connections) connection.destroy();
    };
    const timer = setTimeout(destroyAll, LINGER_MS);
    await Promise.all(connections.map((connection) => connection.flush()));
    clearTimeout(timer);
    destroyAll();
    for (const { stop } of this.exits.values()) stop();
  }
}
