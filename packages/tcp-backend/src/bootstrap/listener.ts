import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { afterLong } from '@ccl/core/internal';
import { Channel, type Note } from './channel.js';
import { admit, type Credentials } from './handshake.js';

const HANDSHAKE_MS = 30_000;
/** Unproven connections allowed beside the job's own. Past that, the oldest is dropped. */
const SPARE_CONNECTIONS = 256;

export interface Admission {
  readonly credentials: Credentials;
  /** How many of the job's own connections may be arriving at once. */
  readonly expected: number;
  objection(hello: Note): string | undefined;
  admitted(channel: Channel, hello: Note): void;
}

/** A listening port that lets in only those who prove the job's token, and drops the silent, the slow and the junk. */
export class BootstrapListener {
  private readonly server: Server = createServer((socket) => this.greet(socket));
  private readonly unproven = new Set<Socket>();

  constructor(private readonly admission: Admission) {}

  /** Listens on `host`, or on every interface without one. It gives the first of `ports` that was free, if any was. */
  async open(host: string | undefined, ports: Iterable<number>): Promise<number | undefined> {
    for (const port of ports) {
      try {
        return await this.listen(host, port);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
      }
    }
    return undefined;
  }

  /** Keeps the port from holding the process open. */
  unref(): void {
    this.server.unref();
  }

  close(): void {
    this.server.close();
    for (const socket of this.unproven) socket.destroy();
  }

  private async listen(host: string | undefined, port: number): Promise<number> {
    const backlog = this.admission.expected + SPARE_CONNECTIONS;
    // Workers of node:cluster would otherwise share one port.
    this.server.listen({ ...(host && { host }), port, backlog, exclusive: true });
    await once(this.server, 'listening');
    // A connection that cannot be accepted concerns its caller, who will say so.
    this.server.on('error', () => {});
    return (this.server.address() as AddressInfo).port;
  }

  private greet(socket: Socket): void {
    const { admission, unproven } = this;
    const channel = new Channel(socket);
    const stopDeadline = afterLong(HANDSHAKE_MS, () => socket.destroy());
    const forget = () => {
      stopDeadline();
      unproven.delete(socket);
    };
    if (unproven.add(socket).size > admission.expected + SPARE_CONNECTIONS) {
      const [oldest] = unproven;
      unproven.delete(oldest.destroy());
    }
    socket.on('close', forget);
    const admitted = (proven: Channel, hello: Note) => {
      forget();
      admission.admitted(proven, hello);
    };
    admit(channel, admission.credentials, (hello) => admission.objection(hello), admitted).catch(() =>
      socket.destroy(),
    );
  }
}
