// Growing makes a fresh mesh. The leader serves a rendezvous for it, at which the members and the newcomers start up as
// the ranks of a new job would.

import { randomUUID } from 'node:crypto';
import type { Device, HostDevice } from '@ccl/core';
import { type AnyEndpoint, type Door, type Invitation, reasonText } from '@ccl/core/internal';
import { BootstrapServer } from '../bootstrap/server.js';
import { type Met, startRank } from '../bootstrap/start-up.js';
import { HostMemory } from '../host-memory.js';
import { isLoopback } from '../launch/address.js';
import { type Config, MAX_RANKS, type Place } from '../launch/config.js';
import { type Applicant, Lobby } from './lobby.js';

/** How long a meeting may take, if a newcomer falls silent in the middle of it. */
const meetingMs = (ranks: number) => 5000 + 50 * ranks;

/** Makes a backend's endpoint out of as many meshes of the same ranks as it needs, within `timeoutMs` if that is given. */
export type Build<D extends Device> = (
  connect: () => Promise<AnyEndpoint<HostDevice>>,
  timeoutMs?: number,
) => Promise<AnyEndpoint<D>>;

export interface Summons extends Invitation {
  /** The port of the rendezvous on the leader's host, and its name. */
  readonly port: number;
  readonly name: string;
  readonly worldRanks: readonly number[];
  /** No rank has had this one, or a higher. */
  readonly nextWorldRank: number;
}

/** What a process keeps as its job grows: its device, the world ranks that have been used and, if it leads, the lobby. */
export class Home<D extends Device> {
  readonly memory = new HostMemory();
  private nextWorldRank: number;
  private localRank: number | undefined;
  /** The endpoint that core has taken up last. The lobby closes with it. */
  private current: AnyEndpoint<D> | undefined;
  private lobby: Lobby | undefined;
  /** On the leader, the meeting that is under way. */
  private hosting: { readonly server: BootstrapServer; readonly guests: readonly Applicant[] } | undefined;

  constructor(
    private readonly config: Config,
    private readonly place: Place,
    private readonly build: Build<D>,
  ) {
    this.nextWorldRank = place.size;
    this.localRank = place.localRank;
  }

  /** The endpoint that `connect` leads to, with a door. */
  async settle(connect: () => Promise<Met>, worldRanks?: readonly number[]): Promise<AnyEndpoint<D>> {
    let met: Met | undefined;
    const endpoint = await this.build(async () => {
      met = await connect();
      return met.endpoint;
    }, worldRanks && meetingMs(worldRanks.length));
    const { addresses } = met as Met;
    const leave = (hasEnded: boolean) => this.current === endpoint && this.lobby?.close(hasEnded);
    const door: Door = {
      open: (onArrival) => {
        this.lobby ??= new Lobby(this.place);
        this.lobby.onArrival = onArrival;
      },
      waiting: () => this.lobby?.waiting.size ?? 0,
      invite: (most, members) =>
        this.invite(
          most,
          members.map((member) => worldRanks?.[member] ?? member),
        ),
      meet: async (summons: Summons, members) => {
        const rank = members.indexOf(endpoint.rank);
        const host = rank === 0 ? this.ownHost : addresses[members[0]];
        const newcomers = [...summons.worldRanks.keys()].slice(members.length);
        return { endpoint: await this.attend(summons, rank, host), newcomers };
      },
      meetingMs,
      conclude: () => {
        this.hosting?.server.close();
        for (const { channel } of this.hosting?.guests ?? []) channel.finish();
        this.hosting = undefined;
      },
      shut: () => leave(true),
    };
    return {
      ...endpoint,
      worldRanks,
      door,
      listen: (listener) => {
        [this.current, this.localRank] = [endpoint, endpoint.localRank];
        endpoint.listen(listener);
      },
      close() {
        leave(false);
        return endpoint.close();
      },
    };
  }

  /** Takes part in a meeting, whose rendezvous is on `host`. */
  attend({ port, name, worldRanks, nextWorldRank }: Summons, rank: number, host: string): Promise<AnyEndpoint<D>> {
    const { config, place, localRank, memory } = this;
    const size = worldRanks.length;
    const credentials = { ...place.credentials, job: name };
    const meeting = { address: { host, port }, timeoutMs: meetingMs(size) };
    this.nextWorldRank = nextWorldRank;
    return this.settle(
      () => startRank(config, { ...place, rank, size, localRank, credentials }, { memory, meeting }),
      worldRanks,
    );
  }

  private get ownHost(): string {
    const { host } = this.place.address;
    return isLoopback(host) ? host : '127.0.0.1';
  }

  private async invite(most: number, members: readonly number[]): Promise<Summons | undefined> {
    const guests = (await this.lobby?.pick(Math.min(most, MAX_RANKS - members.length))) ?? [];
    if (guests.length === 0) return undefined;
    const worldRanks = [...members];
    for (const { worldRank = this.nextWorldRank } of guests) {
      worldRanks.push(worldRank);
      this.nextWorldRank = Math.max(this.nextWorldRank, worldRank + 1);
    }
    const name = `growth ${randomUUID()}`;
    const [first = 0, ...sparePorts] = this.config.ports ?? [];
    const credentials = { ...this.place.credentials, job: name };
    const server = new BootstrapServer({ size: worldRanks.length, credentials, sparePorts });
    this.hosting = { server, guests };
    const address = await server.listen({ host: this.place.address.host, port: first }).catch((error) => {
      for (const { channel } of guests) channel.finish({ failed: `its leader ${reasonText(error)}` });
    });
    if (!address) return undefined;
    const { port } = address;
    const summons = { count: guests.length, port, name, worldRanks, nextWorldRank: this.nextWorldRank };
    for (const [index, { channel }] of guests.entries()) {
      const rank = members.length + index;
      channel.send({ summons, rank });
      channel.ended.catch(() => server.exited(rank));
    }
    return summons;
  }
}
