import type { Deliver, Envelope, EnvelopeLink, Excerpt, LentPayload, Listener, Message } from '@ccl/core/backend';
import { bufferOf, type Kernels, NOWHERE, Place, placeOf, type Span } from '@ccl/core/internal';
import { decodeFrame, decodeMessage, MessageEncoder } from '@ccl/wire';
import {
  controlFrameOf,
  deliverFrame,
  headBytesFor,
  type IncomingFrame,
  MOST_PAYLOAD_BYTES,
  writeHead,
} from '@ccl/wire/internal';
import type { Links } from './links.js';
import type { Reader } from './reader.js';
import type { Writer } from './writer.js';

/** The number of each pair's queue of messages. Those of tiles start at 0. */
const MAIL_QUEUE = -1;
/** In place of a call's number an entry has the bytes of its head, or one of these if it is a whole frame. */
const [ENVELOPE_FRAME, CONTROL_FRAME] = [0, -1];
const UNLABELLED = { low: 0, high: 0 };

const encoder = new MessageEncoder();

/**
 * Envelopes and control messages, as the frames of docs/wire.md. They share a queue that grows as it must, so sending
 * never waits. This is also the frame and the payload of the envelope that is being delivered.
 */
export class Mail implements EnvelopeLink, IncomingFrame, LentPayload {
  readonly mostPayloadBytes = MOST_PAYLOAD_BYTES;
  readonly head: DataView;
  readonly body = this;
  headBytes = 0;
  bodyBytes = 0;
  core: Pick<Listener, 'message'> | undefined = undefined;
  private bodyPlace = NOWHERE;
  private readonly headWords: Int32Array;
  private readonly outgoing: DataView;
  private readonly outgoingWords: Int32Array;
  /** By peer. This rank's own are never used. */
  private readonly readers: Reader[];
  private readonly writers: Writer[];
  private deliver: Deliver = () => {};
  /** The peer that is looked at first, so that none is starved. */
  private turn = 0;

  /** `onFull` is given the error if there is no memory for a message. */
  constructor(
    private readonly links: Links,
    private readonly kernels: Kernels,
    private readonly onFull: (error: unknown) => void,
  ) {
    const { size } = links.board.layout;
    this.headWords = new Int32Array(headBytesFor(size) / 4);
    this.head = new DataView(this.headWords.buffer);
    this.outgoingWords = new Int32Array(this.headWords.length);
    this.outgoing = new DataView(this.outgoingWords.buffer);
    this.readers = Array.from({ length: size }, (_, peer) => links.inlet(peer, MAIL_QUEUE));
    this.writers = Array.from({ length: size }, (_, peer) => links.outlet(peer, MAIL_QUEUE));
  }

  listen(deliver: Deliver): void {
    this.deliver = deliver;
  }

  send(to: number, context: number, envelope: Envelope, payload: Excerpt | undefined): void {
    const headBytes = writeHead(this.outgoing, context, envelope, payload);
    if (headBytes === 0) this.sendFrame(to, ENVELOPE_FRAME, controlFrameOf(context, envelope, payload));
    else this.sendHeaded(to, headBytes, payload);
  }

  private sendHeaded(to: number, headBytes: number, payload: Excerpt | undefined): void {
    const place = this.reserve(to, headBytes + (payload?.byteLength ?? 0));
    if (!place) return;
    const { at } = place;
    const { words } = this.links.board;
    for (let index = 0; 4 * index < headBytes; index++) words[(at >>> 2) + index] = this.outgoingWords[index];
    if (payload?.byteLength)
      this.kernels.copy(this.placeIn(payload.span, payload.byteOffset), place.plus(headBytes), payload.byteLength);
    this.writers[to].commit(headBytes, UNLABELLED);
  }

  post(to: number, message: Message): void {
    this.sendFrame(to, CONTROL_FRAME, encoder.encode(message));
  }

  /** The next peer from which something has come, or −1. */
  sender(): number {
    const { readers, turn } = this;
    const { rank } = this.links;
    for (let step = 0; step < readers.length; step++) {
      const peer = turn + step < readers.length ? turn + step : turn + step - readers.length;
      if (peer !== rank && readers[peer].peek()) return peer;
    }
    return -1;
  }

  /** Delivers the oldest entry from a peer that has one. */
  receive(peer: number): void {
    const reader = this.readers[peer];
    this.turn = peer + 1 < this.readers.length ? peer + 1 : 0;
    if (reader.call > 0) this.receiveHeaded(peer, reader);
    else this.receiveFrame(peer, reader);
  }

  private receiveHeaded(peer: number, reader: Reader): void {
    const { place, byteLength, call: headBytes } = reader;
    const { words } = this.links.board;
    for (let index = 0; 4 * index < headBytes; index++) this.headWords[index] = words[(place.at >>> 2) + index];
    this.headBytes = headBytes;
    this.bodyBytes = byteLength - headBytes;
    this.bodyPlace = place.plus(headBytes);
    try {
      deliverFrame(peer, this, this.deliver);
    } finally {
      reader.release();
    }
  }

  copyTo(target: Span, byteOffset: number): void {
    this.kernels.copy(this.bodyPlace, this.placeIn(target, byteOffset), this.bodyBytes);
  }

  copyOut(): Uint8Array {
    return new Uint8Array(this.bodyPlace.buffer, this.bodyPlace.at, this.bodyBytes).slice();
  }

  /** The frame is copied first, since its message may keep parts of it. */
  private receiveFrame(peer: number, reader: Reader): void {
    const { place, byteLength, call: kind } = reader;
    const message = decodeMessage(decodeFrame(new Uint8Array(place.buffer, place.at, byteLength).slice()));
    reader.release();
    if (kind === CONTROL_FRAME) this.core?.message(peer, message);
    else this.deliver(peer, message.context, message as Envelope, undefined);
  }

  private sendFrame(to: number, kind: number, frame: Uint8Array): void {
    const place = this.reserve(to, frame.length);
    if (!place) return;
    this.kernels.copy(placeOf(frame), place, frame.length);
    this.writers[to].commit(kind, UNLABELLED);
  }

  private reserve(to: number, bytes: number): Place | undefined {
    try {
      return this.writers[to].reserve(bytes);
    } catch (error) {
      this.onFull(error);
      return undefined;
    }
  }

  private placeIn(span: Span, byteOffset: number): Place {
    return new Place(bufferOf(span), span.memory.byteOffset + byteOffset);
  }
}
