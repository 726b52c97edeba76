import type { HostDevice } from '@ccl/core';
import { type Listener, queuesOf, type Settings } from '@ccl/core/backend';
import {
  afterReading,
  type CompilingEndpoint,
  type Door,
  reasonText,
  SIMD_ROOM_BYTES,
  SimdKernels,
} from '@ccl/core/internal';
import { Engine } from './engine.js';
import { Links } from './links/links.js';
import { Mail } from './links/mail.js';
import type { Board } from './memory/board.js';
import { Buffers } from './memory/buffers.js';
import { Pace } from './pace.js';
import { Roll } from './roll.js';
import { mayBlock, parallelism } from './runtime.js';

/** A rank that has met all the others. */
export interface Arrival {
  /** That of the job. */
  readonly id: string;
  readonly board: Board;
  readonly memory: WebAssembly.Memory;
  readonly rank: number;
  readonly round: number;
  readonly settings: Settings;
  /** Whether another rank is open on this thread, which waiting would keep from answering. */
  readonly sharesThread: boolean;
  readonly door: Door;
  /** Called once core has been told of a change on the board. */
  onChange(): void;
  /** Tells the others that the rank has closed. */
  leave(): void;
}

export function endpointOf({
  id,
  board,
  memory,
  rank,
  round,
  settings,
  sharesThread,
  door,
  onChange,
  leave,
}: Arrival): CompilingEndpoint<HostDevice> {
  const { size } = board.layout;
  const buffers = new Buffers(board, rank);
  const links = new Links(board, rank, round, buffers);
  const kernels = new SimdKernels(memory, links.pool.carve(SIMD_ROOM_BYTES));
  const roll = new Roll(board, rank, round, onChange);
  // A rank that cannot send a message cannot even say that it has failed, so it ends as its worker might.
  const mail = new Mail(links, kernels, (error) => board.markLost(rank, reasonText(error)));
  const { founders } = board;
  const isCrowded = founders > parallelism();
  const pace = new Pace(board, rank, isCrowded && mayBlock);
  const engine = new Engine(links, kernels, mail, roll, pace, !sharesThread && (mayBlock || !isCrowded));
  return {
    rank,
    size,
    founders,
    door,
    localRank: rank,
    device: buffers.device,
    info: { backend: 'threads', engine: 'wasm', transports: size > 1 ? ['shm'] : [] },
    topology: { hosts: new Array<number>(size).fill(0), sharedMemory: true },
    settings,
    station: { job: `${id} ${round}` },
    eager: true,
    envelopes: mail,
    polling: engine,
    listen(listener: Listener) {
      buffers.core = mail.core = roll.core = listener;
    },
    post: (to, message) => mail.post(to, message),
    compile: (routine) => engine.compile(routine),
    cancel: async () => engine.cancel(),
    discard(context, { members }) {
      for (const peer of members) if (peer !== rank) for (const queue of queuesOf(context)) links.discard(peer, queue);
    },
    after: afterReading,
    async close() {
      engine.stop();
      leave();
    },
  };
}
