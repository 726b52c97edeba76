import type { Socket } from 'node:net';
import { CclError } from '@ccl/core';
import { type Inbox, MAX_CONTEXTS, type Outbox, type Tile, type TileLabel } from '@ccl/core/backend';
import { CHANNELS, elementBytes, Fifo } from '@ccl/core/internal';
import { encodeFrame, encodeHeader, type Frame, FrameDecoder } from '@ccl/wire';
import { isEnvelope, MOST_ENVELOPE_BYTES } from '@ccl/wire/internal';
import type { Capacity } from '../data-plane.js';

/** What a tile costs in credit beside its payload. It bounds the number of empty ones. */
export const TILE_OVERHEAD = 256;

/** Both directions of the queue with one number. */
class Queue implements Inbox, Outbox {
  private readonly tiles = new Fifo<Tile>();
  /** Credit that the peer has spent and not had back, and the part of that which has been released. */
  private held = 0;
  private freed = 0;
  private credit: number;
  private reserved = new Uint8Array(0);

  constructor(
    private readonly socket: Socket,
    private readonly queue: number,
    private readonly window: number,
  ) {
    this.credit = window;
  }

  accept({ kind, call, fingerprint, dtype, payload }: Frame): void {
    if (kind === 'credit') this.credit += call;
    else if (kind === 'data') {
      this.held += payload.length + TILE_OVERHEAD;
      this.tiles.push({ call, fingerprint, dtype, data: payload });
    } else throw new CclError('PROTOCOL', 'a frame is neither a tile nor a credit');
    if (this.credit > this.window) throw new CclError('PROTOCOL', 'a credit is for more than was sent');
    if (this.held > this.window) throw new CclError('PROTOCOL', 'a tile came without credit');
  }

  peek(): Tile | undefined {
    return this.tiles.first;
  }

  release(): void {
    this.freed += (this.tiles.shift() as Tile).data.length + TILE_OVERHEAD;
    if (this.freed < this.window / 4) return;
    const { queue, freed } = this;
    this.socket.write(
      encodeFrame({
        kind: 'credit',
        dtype: 'u8',
        queue,
        call: freed,
        fingerprint: 0n,
        count: 0,
        payload: new Uint8Array(0),
      }),
    );
    this.held -= freed;
    this.freed = 0;
  }

  ready(bytes: number): boolean {
    return bytes + TILE_OVERHEAD <= this.credit;
  }

  reserve(bytes: number): Uint8Array {
    this.reserved = Buffer.allocUnsafeSlow(bytes);
    return this.reserved;
  }

  commit(label: TileLabel): void {
    const { queue, reserved: payload } = this;
    this.credit -= payload.length + TILE_OVERHEAD;
    this.socket.write(
      encodeHeader({ kind: 'data', ...label, queue, count: payload.length / elementBytes(label.dtype), payload }),
    );
    this.socket.write(payload);
  }
}

/** All of a pair's queues as frames on one socket. A tile is sent only against credit, so the socket is always read. */
export class SocketLink {
  private readonly queues = new Map<number, Queue>();
  private readonly window: number;
  private readonly decoder: FrameDecoder;

  constructor(
    readonly socket: Socket,
    { tileBytes, slots }: Capacity,
    onEnvelope: (frame: Frame) => void,
  ) {
    this.window = slots * (tileBytes + TILE_OVERHEAD);
    const onFrame = (frame: Frame) => {
      if (isEnvelope(frame)) return onEnvelope(frame);
      if (frame.payload.length > tileBytes) throw new CclError('PROTOCOL', 'a frame is larger than its kind may be');
      this.queue(frame.queue).accept(frame);
    };
    this.decoder = new FrameDecoder(onFrame, { maxBytes: Math.max(tileBytes, MOST_ENVELOPE_BYTES) });
  }

  /** Throws `PROTOCOL`. */
  receive(chunk: Uint8Array): void {
    this.decoder.push(chunk);
  }

  discard(id: number): void {
    for (const queue = this.queues.get(id); queue?.peek(); ) queue.release();
  }

  queue(id: number): Inbox & Outbox & Pick<Queue, 'accept'> {
    let queue = this.queues.get(id);
    if (!queue) {
      if (id >= MAX_CONTEXTS * CHANNELS) throw new CclError('PROTOCOL', 'a frame is for an unknown queue');
      queue = new Queue(this.socket, id, this.window);
      this.queues.set(id, queue);
    }
    return queue;
  }
}
