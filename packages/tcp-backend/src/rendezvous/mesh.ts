import { setMaxListeners } from 'node:events';
import type { Socket } from 'node:net';
import { reasonText } from '@ccl/core/backend';
import { type Address, addressText } from '../launch/address.js';
import type { Place } from '../launch/config.js';
import { dial } from './attendee.js';
import type { Note } from './channel.js';
import { Door } from './door.js';

/**
 * Messages have a connection of their own, so that they are never stuck behind tiles. A third, only between hosts,
 * carries nothing but keep-alive probes.
 */
const PURPOSES = ['control', 'data', 'watch'] as const;
type Purpose = (typeof PURPOSES)[number];

/** For each purpose, a paused socket to each other rank. */
export type Sockets = Record<Purpose, Map<number, Socket>>;

export const noSockets = (): Sockets => ({ control: new Map(), data: new Map(), watch: new Map() });

export interface Peer extends Address {
  readonly key: string;
  readonly isRemote: boolean;
}

const purposesOf = ({ isRemote }: Peer) => PURPOSES.filter((purpose) => isRemote || purpose !== 'watch');

/** Connects a rank to every other. It dials the lower ranks, and the higher ones dial it. */
export class Mesh {
  private readonly sockets = noSockets();
  private readonly door: Door;
  private readonly dialling = new AbortController();
  private onAccepted = (): void => {};

  /** `key` is this start-up's name for the rank, so that a rank of another cannot reach it by mistake. */
  constructor(
    private readonly place: Place,
    private readonly key: string,
  ) {
    setMaxListeners(0, this.dialling.signal);
    this.door = new Door({
      credentials: place.credentials,
      expected: PURPOSES.length * place.size,
      objection: (hello) => (this.expects(hello) ? undefined : 'it belongs to another job'),
      admitted: (channel, { rank, purpose }) => {
        this.sockets[purpose as Purpose].set(rank as number, channel.detach());
        this.onAccepted();
      },
    });
  }

  listen(host: string | undefined): Promise<number> {
    return this.door.open(host, 0);
  }

  async connect(peers: readonly Peer[]): Promise<Sockets> {
    const { place, sockets } = this;
    const dials = peers.slice(0, place.rank).flatMap(({ host, port, key }, peer) =>
      purposesOf(peers[peer]).map(async (purpose) => {
        try {
          const channel = await dial(
            { host, port },
            place.credentials,
            { rank: place.rank, purpose, key },
            this.dialling.signal,
          );
          sockets[purpose].set(peer, channel.detach());
        } catch (error) {
          throw new Error(`cannot reach rank ${peer} at ${addressText({ host, port })}: ${reasonText(error)}`);
        }
      }),
    );
    await Promise.all(dials);
    const due = peers.toSpliced(place.rank, 1).flatMap(purposesOf).length;
    await new Promise<void>((resolve) => {
      this.onAccepted = () => PURPOSES.reduce((sum, purpose) => sum + sockets[purpose].size, 0) >= due && resolve();
      this.onAccepted();
    });
    this.door.close();
    return sockets;
  }

  /** Undoes everything, after a failure. */
  destroy(): void {
    this.door.close();
    this.dialling.abort();
    for (const purpose of PURPOSES) for (const socket of this.sockets[purpose].values()) socket.destroy();
  }

  private expects({ rank, purpose, key }: Note): boolean {
    const { place } = this;
    if (key !== this.key || !PURPOSES.includes(purpose as Purpose) || !Number.isInteger(rank)) return false;
    return (
      (rank as number) > place.rank &&
      (rank as number) < place.size &&
      !this.sockets[purpose as Purpose].has(rank as number)
    );
  }
}
