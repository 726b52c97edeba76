import type { HostDevice } from '@ccl/core';
import { type Deliver, type Endpoint, type Links, type Listener, queuesOf } from '@ccl/core/backend';
import { cached, messageOf, type Placing, type Puppet } from '@ccl/core/internal';
import { INFO, TILE_BYTES } from '../endpoint.js';
import { DeepQueue } from './deep-queue.js';
import { PatientExecutor } from './patient-executor.js';
import type { Prompter } from './prompter.js';

const EXITED = { code: 'PEER_LOST', message: 'it has ended', exited: true } as const;

interface Hearer {
  readonly listener: Listener;
  readonly deliver: Deliver;
}

/** What a stage needs of its replay. */
interface House {
  add(task: () => void): void;
  /** Whether a world rank may yet take a seat. */
  isExpected(worldRank: number): boolean;
}

/** The links between the ranks with which a replayed job starts, or to which it has grown. Its ranks are start-up ranks. */
export class Stage {
  /** Each rank that has come and has not left. */
  private readonly hearers: (Hearer | undefined)[] = [];
  /** For each rank that has yet to come, what has been sent to it. */
  private readonly unheard: (((hearer: Hearer) => void)[] | undefined)[];
  private readonly puppets: (Puppet | undefined)[] = [];
  /** For each rank, what tells its executors that a queue has changed. */
  private readonly wakers: (() => void)[] = [];
  private readonly queues = new Map<string, DeepQueue>();
  private readonly contexts = new Map<string, readonly number[]>();
  /** After the stage's own ranks, it lists any other that a failure names. */
  private readonly worldRanks: number[] | undefined;

  constructor(
    private readonly house: House,
    { size, worldRanks }: Placing,
    private readonly generation: number,
  ) {
    this.unheard = Array.from({ length: size }, () => []);
    this.worldRanks = worldRanks && [...worldRanks];
  }

  /** Gives a rank its seat, and its endpoint here. */
  seat(replay: Prompter, placing: Placing, device: HostDevice): Endpoint<HostDevice> {
    const { rank, size, localRank, topology, eagerBytes, maxMessageBytes } = placing;
    let listener: Listener;
    let isDue = false;
    const wake = () => {
      if (isDue) return;
      isDue = true;
      this.house.add(() => {
        isDue = false;
        if (this.hearers[rank]) for (const executor of executors.values()) while (executor.advance());
      });
    };
    const links: Links = {
      tileBytes: TILE_BYTES,
      inbox: (peer, queue) => this.queue(peer, rank, queue),
      outbox: (peer, queue) => this.queue(rank, peer, queue),
    };
    const executors = new Map<number, PatientExecutor>();
    this.wakers[rank] = wake;
    replay.seat = {
      generation: this.generation,
      rank,
      rankOf: (worldRank) => this.rankOf(worldRank),
      contextsFor: (key, members) => this.contextsFor(key, members),
      attach: (puppet) => (this.puppets[rank] = puppet),
      leave: () => this.leave(rank),
    };
    return {
      rank,
      size,
      localRank,
      worldRanks: this.worldRanks,
      device,
      info: INFO,
      topology: { hosts: topology.hosts, sharedMemory: topology.sharedMemory, tuned: topology.tuned },
      settings: { timeoutMs: Infinity, maxMessageBytes },
      eager: true,
      replay,
      listen(core) {
        listener = core;
      },
      envelopes: {
        mostPayloadBytes: eagerBytes,
        listen: (deliver) => {
          this.hearers[rank] = { listener, deliver };
          for (const task of this.unheard[rank]?.splice(0) ?? []) this.house.add(() => this.hear(rank, task));
          this.unheard[rank] = undefined;
        },
        send: (to, context, envelope, payload) => {
          const message = messageOf(context, envelope, payload);
          const data = 'data' in message ? message.data : undefined;
          this.tell(to, ({ deliver }) => deliver(rank, context, message as typeof envelope, data));
        },
      },
      post: (to, message) => this.tell(to, (hearer) => hearer.listener.message(rank, message)),
      bind: (work) => cached(executors, work.stream, () => new PatientExecutor(links, wake), Infinity).bind(work),
      discard: (context, { members }) => {
        for (const queue of queuesOf(context))
          for (const from of members) this.queues.delete(`${from} ${rank} ${queue}`);
      },
      async cancel() {
        for (const executor of executors.values()) executor.cancel();
      },
      // The record says which deadlines passed.
      after: () => () => {},
      close: async () => replay.onClosed(),
    };
  }

  private tell(rank: number, task: (hearer: Hearer) => void): void {
    const unheard = this.unheard[rank];
    if (unheard) unheard.push(task);
    else this.house.add(() => this.hear(rank, task));
  }

  private hear(rank: number, task: (hearer: Hearer) => void): void {
    const hearer = this.hearers[rank];
    if (hearer) task(hearer);
  }

  private leave(rank: number): void {
    this.hearers[rank] = undefined;
    for (const peer of this.unheard.keys()) this.tell(peer, ({ listener }) => listener.lost(rank, EXITED));
  }

  private queue(from: number, to: number, id: number): DeepQueue {
    const make = () =>
      new DeepQueue(
        () => this.wakers[to]?.(),
        () => this.wakers[from]?.(),
      );
    return cached(this.queues, `${from} ${to} ${id}`, make, Infinity);
  }

  private rankOf(worldRank: number): number {
    const rank = this.worldRanks?.indexOf(worldRank) ?? worldRank;
    return rank >= 0 ? rank : (this.worldRanks as number[]).push(worldRank) - 1;
  }

  private contextsFor(key: string, members: readonly number[]): readonly number[] | undefined {
    const { puppets, worldRanks, house } = this;
    if (members.some((member) => !puppets[member] && house.isExpected(worldRanks?.[member] ?? member)))
      return undefined;
    return cached(this.contexts, key, () => members.map((member) => puppets[member]?.reserve() ?? 0), Infinity);
  }
}
