import { setMaxListeners } from 'node:events';
import type { Socket } from 'node:net';
import { CclError } from '@ccl/core';
import { reasonText } from '@ccl/core/internal';
import { type Address, addressText } from '../launch/address.js';
import type { Place } from '../launch/config.js';
import { checkDescriptors } from '../launch/limits.js';
import type { Channel, Note } from './channel.js';
import { dial } from './dial.js';
import type { Credentials } from './handshake.js';
import { BootstrapListener } from './listener.js';

/**
 * Control messages have connections of their own, so that they are never stuck behind tiles. The rank that dials writes
 * to `control` and reads from `reply`.
 */
const PURPOSES = ['control', 'reply', 'data'] as const;
type Purpose = (typeof PURPOSES)[number];

/** Paused sockets to each other rank: the two directions of its control messages, and its data link. */
export type Sockets = Record<'incoming' | 'outgoing' | 'data', Map<number, Socket>>;

const DIALLED: Record<Purpose, keyof Sockets> = { control: 'outgoing', reply: 'incoming', data: 'data' };
const ACCEPTED: Record<Purpose, keyof Sockets> = { control: 'incoming', reply: 'outgoing', data: 'data' };

/** With all at once, each handshake of a large job lasts as long as the whole start-up, and runs into the listener's limit. */
const PEERS_AT_ONCE = 8;

export const noSockets = (): Sockets => ({ incoming: new Map(), outgoing: new Map(), data: new Map() });

export interface Peer extends Address {
  readonly key: string;
}

/** Connects a rank to every other. It dials the lower ranks, and the higher ones dial it. */
export class Mesh {
  private readonly sockets = noSockets();
  private readonly listener: BootstrapListener;
  private readonly dialling = new AbortController();
  private readonly credentials: Credentials;
  private onAccepted = (): void => {};

  /** `key` is this start-up's name for the rank, so that a rank of another cannot reach it by mistake. */
  constructor(
    private readonly place: Place,
    private readonly key: string,
  ) {
    setMaxListeners(0, this.dialling.signal);
    // A rank that is still looking for the rendezvous must not take this port for it.
    this.credentials = { ...place.credentials, job: `${place.credentials.job ?? ''} links` };
    this.listener = new BootstrapListener({
      credentials: this.credentials,
      expected: PURPOSES.length * place.size,
      objection: (hello) => {
        if (hello.join) throw new Error('this is no lobby');
        return this.expects(hello) ? undefined : 'it belongs to another job';
      },
      admitted: (channel, { rank, purpose }) => {
        this.keep(ACCEPTED[purpose as Purpose], rank as number, channel);
        this.onAccepted();
      },
    });
  }

  /** Takes any port, or one of `ports`. Ranks start at different ones of those, so that they seldom collide. */
  async listen(host: string | undefined, ports: readonly number[] = [0]): Promise<number> {
    const first = this.place.rank % ports.length;
    const port = await this.listener.open(host, [...ports.slice(first), ...ports.slice(0, first)]);
    if (port !== undefined) return port;
    const needs = "While a job starts, it takes one for each rank of a host, and one more on rank 0's.";
    throw new CclError(
      'UNAVAILABLE',
      `every port of CCL_PORTS is in use (it allows ${ports.length}). ${needs} Allow more.`,
    );
  }

  async connect(peers: readonly Peer[]): Promise<Sockets> {
    const { place, sockets } = this;
    const due = PURPOSES.length * (peers.length - 1);
    // The native engine copies each data socket before Node lets go of it.
    checkDescriptors(due + peers.length);
    // Nearest first, so that the ranks do not all call on rank 0 at once.
    const lower = [...peers.entries()].slice(0, place.rank).reverse().values();
    const dialInTurn = async () => {
      for (const [rank, peer] of lower) await Promise.all(PURPOSES.map((purpose) => this.dial(rank, peer, purpose)));
    };
    await Promise.all(Array.from({ length: PEERS_AT_ONCE }, dialInTurn));
    await new Promise<void>((resolve) => {
      this.onAccepted = () => Object.values(sockets).reduce((sum, { size }) => sum + size, 0) >= due && resolve();
      this.onAccepted();
    });
    this.listener.close();
    return sockets;
  }

  /** Undoes everything, after a failure. */
  destroy(): void {
    this.listener.close();
    this.dialling.abort();
    for (const sockets of Object.values(this.sockets)) for (const socket of sockets.values()) socket.destroy();
  }

  private async dial(rank: number, { host, port, key }: Peer, purpose: Purpose): Promise<void> {
    const { place } = this;
    try {
      const hello = () => ({ rank: place.rank, purpose, key });
      const channel = await dial({ host, port }, this.credentials, hello, this.dialling.signal);
      this.keep(DIALLED[purpose], rank, channel);
    } catch (error) {
      throw new Error(`cannot reach rank ${rank} at ${addressText({ host, port })}: ${reasonText(error)}`);
    }
  }

  private keep(use: keyof Sockets, rank: number, channel: Channel): void {
    const socket = channel.detach();
    // A `Connection` writes to this one after its end.
    if (use === 'incoming') socket.allowHalfOpen = true;
    this.sockets[use].set(rank, socket);
  }

  private expects({ rank, purpose, key }: Note): boolean {
    const { place } = this;
    if (key !== this.key || !PURPOSES.includes(purpose as Purpose) || !Number.isInteger(rank)) return false;
    return (
      (rank as number) > place.rank &&
      (rank as number) < place.size &&
      !this.sockets[ACCEPTED[purpose as Purpose]].has(rank as number)
    );
  }
}
