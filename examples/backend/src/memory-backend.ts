import type { Backend } from '@ccl/core';
import {
  afterRealTime,
  communicatorOf,
  type Endpoint,
  Executor,
  type Inbox,
  LEAST_QUEUE_DEPTH,
  type Listener,
  newHostDevice,
  type Outbox,
  queuesOf,
  settingsOf,
  type Tile,
} from '@ccl/core/backend';

const TILE_BYTES = 65_536;

/** A backend whose ranks all live in this process. */
export const memoryBackend = (size: number): Backend => ({
  open: async () => newJob(size).map((endpoint) => communicatorOf(endpoint)),
});

function newJob(size: number): Endpoint[] {
  const ranks = Array.from({ length: size }, (_, rank) => rank);
  const listeners = new Map<number, Listener>();
  const queues = new Map<string, Inbox & Outbox>();
  const awake = new Set<number>();

  const executors = ranks.map((rank) => {
    const inbox = (peer: number, queue: number) => queueOf(peer, rank, queue);
    const outbox = (peer: number, queue: number) => queueOf(rank, peer, queue);
    return new Executor({ tileBytes: TILE_BYTES, inbox, outbox }, () => wake(rank));
  });

  function wake(rank: number): void {
    if (awake.has(rank)) return;
    awake.add(rank);
    // A microtask would starve the timers that deadlines need.
    setImmediate(() => {
      awake.delete(rank);
      while (executors[rank].advance());
    });
  }

  function queueOf(writer: number, reader: number, number: number): Inbox & Outbox {
    const key = `${writer} ${reader} ${number}`;
    const queue = queues.get(key) ?? newQueue({ onTile: () => wake(reader), onRoom: () => wake(writer) });
    queues.set(key, queue);
    return queue;
  }

  return ranks.map((rank) => ({
    rank,
    size,
    localRank: rank,
    device: newHostDevice(),
    info: { backend: 'memory', engine: 'typescript', transports: ['memory'] },
    topology: { hosts: ranks.map(() => 0), sharedMemory: true },
    settings: settingsOf({}),
    eager: true,
    after: afterRealTime,
    listen: (listener) => listeners.set(rank, listener),
    post: (to, message) => setImmediate(() => listeners.get(to)?.message(rank, message)),
    bind: (work) => executors[rank].bind(work),
    cancel: async () => executors[rank].cancel(),
    discard(context) {
      for (const number of queuesOf(context)) for (const peer of ranks) queues.delete(`${peer} ${rank} ${number}`);
    },
    async close() {
      listeners.delete(rank);
      // Immediates run in order, so all that was posted arrives before the loss.
      await new Promise((resolve) => setImmediate(resolve));
      for (const peer of listeners.values()) {
        peer.lost(rank, { code: 'PEER_LOST', message: `rank ${rank} has ended`, exited: true });
      }
    },
  }));
}

function newQueue({ onTile, onRoom }: Record<'onTile' | 'onRoom', () => void>): Inbox & Outbox {
  const tiles: Tile[] = [];
  let reserved = new Uint8Array();
  return {
    ready: () => tiles.length < LEAST_QUEUE_DEPTH,
    reserve(bytes) {
      reserved = new Uint8Array(bytes);
      return reserved;
    },
    commit(label) {
      tiles.push({ ...label, data: reserved });
      onTile();
    },
    peek: () => tiles[0],
    release() {
      tiles.shift();
      onRoom();
    },
  };
}
