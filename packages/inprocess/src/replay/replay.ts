import type { Backend, HostDevice } from '@ccl/core';
import {
  communicatorOf,
  type Deliver,
  type Endpoint,
  Executor,
  type Links,
  type Listener,
  newHostDevice,
  queuesOf,
} from '@ccl/core/backend';
import { cached, messageOf } from '@ccl/core/internal';
import { INFO, TILE_BYTES } from '../endpoint.js';
import type { Farewell } from './prompter.js';
import { openingsOf } from './read-record.js';
import { Theatre } from './theatre.js';

function endpointOf(theatre: Theatre, rank: number): Endpoint<HostDevice> {
  const replay = theatre.prompters[rank];
  const { size, localRank, topology, eagerBytes, maxMessageBytes } = replay.script.record.head;
  let listener: Listener;
  let isDue = false;
  const wake = () => {
    if (isDue) return;
    isDue = true;
    theatre.add(() => {
      isDue = false;
      if (theatre.live[rank]) for (const executor of executors.values()) while (executor.advance());
    });
  };
  const links: Links = {
    tileBytes: TILE_BYTES,
    inbox: (peer, queue) => theatre.queue(peer, rank, queue),
    outbox: (peer, queue) => theatre.queue(rank, peer, queue),
  };
  /** A fault halts an executor, and other streams may have gone on for a while in the record. So each has its own. */
  const executors = new Map<number, Executor>();
  theatre.wakers[rank] = wake;
  return {
    rank,
    size,
    localRank,
    device: newHostDevice(),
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
      listen(deliver: Deliver) {
        theatre.live[rank] = { listener, deliver };
      },
      send(to, context, envelope, payload) {
        const message = messageOf(context, envelope, payload);
        const data = 'data' in message ? message.data : undefined;
        theatre.add(() => theatre.live[to]?.deliver(rank, context, message as typeof envelope, data));
      },
    },
    post: (to, message) => theatre.add(() => theatre.live[to]?.listener.message(rank, message)),
    bind: (work) => cached(executors, work.stream, () => new Executor(links, wake), Infinity).bind(work),
    discard(context, { members }) {
      for (const queue of queuesOf(context)) for (const from of members) theatre.discard(from, rank, queue);
    },
    async cancel() {
      for (const executor of executors.values()) executor.cancel();
    },
    // The record says which deadlines passed.
    after: () => () => {},
    async close() {
      theatre.remove(rank);
      replay.onClosed();
    },
  };
}

/** A backend that replays a record's openings in turn. */
export interface Replayer extends Backend<HostDevice> {
  readonly opened: number;
  /** Whether any rank has yet to close or vanish. */
  readonly isPlaying: boolean;
}

export function replayOf(record: unknown, farewell?: Farewell): Replayer {
  let opened = 0;
  let theatre: Theatre | undefined;
  return {
    get opened() {
      return opened;
    },
    get isPlaying() {
      return theatre?.live.some((rank) => rank) ?? false;
    },
    async open() {
      const openings = openingsOf(record);
      const own = new Theatre(openings[opened++ % openings.length], farewell);
      const endpoints = own.prompters.map((_, rank) => endpointOf(own, rank));
      theatre = own;
      own.wake();
      return endpoints.map((endpoint) => communicatorOf(endpoint));
    },
  };
}
