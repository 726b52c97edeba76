import type { Socket } from 'node:net';
import type { Deliver, Envelope, EnvelopeLink, Excerpt, Fault } from '@ccl/core/backend';
import { fastestKernels, queuesOver, type Routine, Runner, readBytes, reasonText } from '@ccl/core/internal';
import { encodeHeader, type Frame } from '@ccl/wire';
import { controlFrameOf, deliverFrame, headBytesFor, MOST_PAYLOAD_BYTES, writeHead } from '@ccl/wire/internal';
import type { Capacity, DataPlane } from '../data-plane.js';
import { SocketLink } from './socket-link.js';

/** The longest that the event loop is kept from its timers. */
const SLICE_MS = 2;

/** Executes plans with the TypeScript executor and carries envelopes, over `node:net`. */
export class PortablePlane implements DataPlane, EnvelopeLink {
  readonly plans = { compile: (routine: Routine) => this.executor.compile(routine) };
  readonly envelopes = this;
  readonly mostPayloadBytes = MOST_PAYLOAD_BYTES;
  private readonly links = new Map<number, SocketLink>();
  private readonly executor: Runner;
  private readonly head: DataView;
  private deliver: Deliver = () => {};
  private scheduled = false;

  constructor(sockets: ReadonlyMap<number, Socket>, ranks: number, capacity: Capacity) {
    for (const [peer, socket] of sockets)
      this.links.set(peer, new SocketLink(socket, capacity, (frame) => this.receive(peer, frame)));
    const queue = (peer: number, id: number) => (this.links.get(peer) as SocketLink).queue(id);
    const queues = queuesOver({ tileBytes: capacity.tileBytes, inbox: queue, outbox: queue });
    this.executor = new Runner(queues, fastestKernels(), this.wake);
    this.head = new DataView(new ArrayBuffer(headBytesFor(ranks)));
  }

  watch(onBroken: (fault: Fault) => void): void {
    for (const [peer, link] of this.links) {
      const onClose = () => onBroken({ code: 'PEER_LOST', message: 'its data connection has ended', peer });
      if (link.socket.closed) setImmediate(onClose);
      link.socket.on('close', onClose);
      // An encrypted socket stays open after an error.
      link.socket.on('error', () => link.socket.destroy());
      link.socket.on('data', (chunk) => {
        try {
          link.receive(chunk);
          this.wake();
        } catch (error) {
          onBroken({ code: 'PROTOCOL', message: reasonText(error), peer });
          link.socket.destroy();
        }
      });
      link.socket.resume().unref();
    }
  }

  listen(deliver: Deliver): void {
    this.deliver = deliver;
  }

  send(to: number, context: number, envelope: Envelope, payload: Excerpt | undefined): void {
    const { socket } = this.links.get(to) as SocketLink;
    const headBytes = writeHead(this.head, context, envelope, payload);
    const pieces = [
      headBytes > 0 ? new Uint8Array(this.head.buffer, 0, headBytes) : controlFrameOf(context, envelope, payload),
    ];
    if (headBytes > 0 && payload?.byteLength)
      pieces.push(readBytes(payload.span, payload.byteOffset, payload.byteLength));
    if (socket.writable) socket.write(Buffer.concat(pieces));
  }

  cancel(): void {
    this.executor.cancel();
  }

  discard(queue: number): void {
    for (const link of this.links.values()) link.discard(queue);
  }

  close(): void {
    this.cancel();
    for (const { socket } of this.links.values()) socket.removeAllListeners('close').destroy();
  }

  private receive(from: number, frame: Frame): void {
    const prefixBytes = 8 * (frame.prefix?.blocks ?? 0);
    const head = Buffer.concat([encodeHeader(frame), frame.payload.subarray(0, prefixBytes)]);
    // A view would keep its whole chunk of the stream alive for as long as its send waits for a match.
    const body = Buffer.from(frame.payload.subarray(prefixBytes));
    const view = new DataView(head.buffer, head.byteOffset, head.length);
    deliverFrame(from, { head: view, headBytes: head.length, body, bodyBytes: body.length }, this.deliver);
  }

  private readonly wake = (): void => {
    if (!this.scheduled) setImmediate(this.work);
    this.scheduled = true;
  };

  private readonly work = (): void => {
    this.scheduled = false;
    const end = performance.now() + SLICE_MS;
    for (const { socket } of this.links.values()) socket.cork();
    while (!this.scheduled && this.executor.advance()) if (performance.now() > end) this.wake();
    for (const { socket } of this.links.values()) socket.uncork();
  };
}
