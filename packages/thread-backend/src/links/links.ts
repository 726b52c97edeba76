import { cached, type Queues } from '@ccl/core/internal';
import type { Board } from '../memory/board.js';
import type { Buffers } from '../memory/buffers.js';
import { Pool } from './pool.js';
import { Reader } from './reader.js';
import { Shuttles } from './shuttles.js';
import { Queue } from './slot.js';
import { Writer, type Writing } from './writer.js';

/** A pair's two words: its latest queue, and one more than the round in which that was made. */
const [LATEST, ROUND] = [0, 1];

/** Tiles stay in the cache. They shrink in large jobs, where a rank may have some in flight to every peer. */
const tileBytesFor = (size: number) => (size === 2 ? 128 : size <= 8 ? 64 : size <= 64 ? 16 : 4) * 1024;

/** One rank's queues. A writer makes a queue when it first needs it, and adds it to a list that its reader follows. */
export class Links implements Queues, Writing {
  readonly tileBytes: number;
  readonly pool: Pool;
  readonly shuttles: Shuttles;
  private readonly readers = new Map<number, Reader>();
  private readonly writers = new Map<number, Writer>();
  /** For each peer, the latest queue that has been found from it, and the latest that has been made to it. */
  private readonly found: number[];
  private readonly made: number[];

  constructor(
    readonly board: Board,
    readonly rank: number,
    private readonly round: number,
    private readonly buffers: Buffers,
  ) {
    const { size } = board.layout;
    this.tileBytes = tileBytesFor(board.founders);
    this.pool = new Pool(board, round);
    this.shuttles = new Shuttles(this.pool);
    this.found = new Array<number>(size).fill(0);
    this.made = new Array<number>(size).fill(0);
  }

  inlet(peer: number, queue: number): Reader {
    return cached(
      this.readers,
      this.keyOf(peer, queue),
      () => new Reader(this.board, this.shuttles, peer, this.discover),
      Infinity,
    );
  }

  outlet(peer: number, queue: number): Writer {
    return cached(this.writers, this.keyOf(peer, queue), () => new Writer(this, peer, queue), Infinity);
  }

  canonical(buffer: ArrayBufferLike): ArrayBufferLike {
    return this.buffers.canonical(buffer);
  }

  /** Drops the tiles that a peer has left in a queue. */
  discard(peer: number, queue: number): void {
    this.discover(peer);
    const reader = this.readers.get(this.keyOf(peer, queue));
    while (reader?.peek()) reader.release();
  }

  publish(peer: number, queue: number): void {
    const { words } = this.board;
    const pair = this.pairOf(peer, this.rank);
    words[queue + Queue.Earlier] = this.made[peer];
    this.made[peer] = queue;
    Atomics.store(words, pair + LATEST, queue);
    Atomics.store(words, pair + ROUND, this.round + 1);
  }

  private readonly discover = (peer: number): void => {
    const { words } = this.board;
    const pair = this.pairOf(this.rank, peer);
    if (Atomics.load(words, pair + ROUND) !== this.round + 1) return;
    const latest = Atomics.load(words, pair + LATEST);
    for (let queue = latest; queue !== this.found[peer]; queue = words[queue + Queue.Earlier])
      this.inlet(peer, words[queue + Queue.Number]).connect(queue);
    this.found[peer] = latest;
  };

  private keyOf(peer: number, queue: number): number {
    return queue * this.found.length + peer;
  }

  private pairOf(reader: number, writer: number): number {
    return (this.board.layout.pairs >> 2) + 2 * (reader * this.found.length + writer);
  }
}
