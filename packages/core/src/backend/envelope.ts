import type { Span } from '../data/span.js';
import type { MessageBody } from './message.js';

/** The messages that programs wait for. All others are rare, and are called control messages. */
export type EnvelopeType =
  | 'send'
  | 'object'
  | 'accept'
  | 'allowance'
  | 'counts'
  | 'put'
  | 'landed'
  | 'get'
  | 'got'
  | 'signal'
  | 'receipt'
  | 'trailer';

/** Such a message, without its context. Its payload travels beside it, and not in `data`. */
export type Envelope = Extract<MessageBody, { readonly type: EnvelopeType }>;

/** Bytes that are still in their link. They can be taken once, and only while their envelope is being delivered. */
export interface LentPayload {
  /** Copies them into a buffer of the program. */
  copyTo(target: Span, byteOffset: number): void;
  /** Copies them into a new array, for an envelope that has to wait for its call. */
  copyOut(): Uint8Array;
}

/** The data that rides in an envelope. */
export type Payload = Uint8Array | LentPayload;

/** Gives a payload in a form that outlasts its delivery. */
export const kept = (payload: Payload | undefined): Uint8Array | undefined =>
  payload === undefined || ArrayBuffer.isView(payload) ? payload : payload.copyOut();

/** Takes an envelope for the communicator that this rank knows as `context`. */
export type Deliver = (from: number, context: number, envelope: Envelope, payload: Payload | undefined) => void;

/** The bytes of a buffer that are to ride in an envelope. */
export interface Excerpt {
  readonly span: Span;
  readonly byteOffset: number;
  readonly byteLength: number;
}

/**
 * Carries envelopes on the data links, in order for each peer. A control message may overtake them. Before a peer's
 * exit is reported, what it sent must have been delivered or be ready for `Polling.poll`.
 */
export interface EnvelopeLink {
  /** The largest payload, alike on every rank. */
  readonly mostPayloadBytes: number;
  /** Called once, before anything is sent. */
  listen(deliver: Deliver): void;
  /** Copies the payload before it returns, and never waits. `to` is never this rank. */
  send(to: number, context: number, envelope: Envelope, payload: Excerpt | undefined): void;
  /** While it is corked, a link may hold envelopes back to send them together. */
  cork?(isCorked: boolean): void;
}
