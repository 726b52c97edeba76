import type { Message } from '@ccl/core/backend';
import {
  type Elements,
  ERROR_CODES,
  elementBytes,
  elementsIn,
  MAX_DIMENSIONS,
  type Messages,
  type MessageType,
} from '@ccl/core/internal';
import { malformed, Reader, Writer } from './bytes.js';
import { decodeCounts, encodeCountsIn } from './counts.js';
import { optionalDescriptor } from './descriptor.js';
import {
  bytes,
  count,
  counts,
  dtype,
  type Field,
  type Fields,
  oneOf,
  optional,
  record,
  signed,
  text,
  trailing,
} from './fields.js';
import { encodeFrameIn, type Frame } from './frame.js';

type ControlType = Exclude<MessageType, 'counts'>;

/** It holds any message that carries data. */
const ROOM_BYTES = 68 * 1024;

const elements: Fields<Elements> = { id: count, dtype, count, data: optional(bytes) };
const flag = oneOf('flag', [false, true]);
const site = trailing(text('site'));
const stance = { round: count, flag, excluded: counts };

/** A type is stored as its index here, so new ones go at the end. */
const LAYOUTS: { readonly [T in ControlType]: Field<Messages[T]> } = {
  send: record({ tag: signed, shape: optional(counts), ...elements }),
  accept: record({ id: count }),
  allowance: record({ bytes: count }),
  put: record({ window: count, offset: count, request: count, ...elements }),
  landed: record({ request: count }),
  get: record({ window: count, offset: count, count, request: count }),
  got: record({ request: count, ...elements }),
  signal: record({ window: count }),
  join: record({ ranks: counts, joined: count }),
  ask: record({ call: count }),
  answer: record({ call: count, issued: count, pending: count, descriptor: optionalDescriptor, site }),
  goodbye: record({ issued: count, accepted: count, matched: count, idle: flag }),
  dismiss: record({}),
  left: record({}),
  revoke: record({ code: oneOf('code', ERROR_CODES), message: text('message'), worldRanks: counts }),
  probe: record({ request: count }),
  status: record({ request: count, text: text('status'), waiting: flag, site }),
  position: record({ ...stance, complete: flag, joined: optional(count) }),
  verdict: record({ ...stance, contexts: counts }),
  resign: record({}),
  receipt: record({ signals: count }),
  fence: record({ envelopes: count }),
  trailer: record({}),
  unmap: record({ id: count, isUnread: flag }),
  unmapped: record({ id: count }),
  object: record({ tag: signed, ...elements }),
  survey: record({ request: count }),
  sighting: record({ request: count, claim: oneOf('claim', ['none', 'rival', 'reported']), json: text('sighting') }),
  welcome: record({ members: counts, contexts: counts }),
  knock: record({}),
  present: record({}),
  trail: record({ request: count }),
  needs: record({ request: count, ranks: counts }),
};

const type = oneOf('message type', Object.keys(LAYOUTS) as ControlType[]);

/** The frame for a message between two ranks. One that opens an uneven call is a counts-prefixed data frame. */
export function encodeMessage(message: Message): Frame {
  return encodeMessageIn(undefined, message);
}

/** Gives the bytes of messages' frames, reusing its memory from one to the next. */
export class MessageEncoder {
  readonly #payload = new Uint8Array(ROOM_BYTES);
  readonly #frame = new Uint8Array(ROOM_BYTES);

  /** The bytes hold only until the next call. */
  encode(message: Message): Uint8Array {
    return encodeFrameIn(this.#frame, encodeMessageIn(this.#payload, message));
  }
}

function encodeMessageIn(room: Uint8Array | undefined, message: Message): Frame {
  const queue = message.context;
  if (message.type === 'counts')
    return encodeCountsIn(room, message, { queue, call: message.call, fingerprint: message.fingerprint });
  const writer = new Writer(undefined, room);
  type.write(writer, message.type);
  LAYOUTS[message.type].write(writer, message as never);
  const payload = writer.finish();
  return { kind: 'control', dtype: 'u8', queue, call: 0, fingerprint: 0n, count: payload.length, payload };
}

/** The message in a frame. Any data in it borrows from the frame. */
export function decodeMessage(frame: Frame): Message {
  const { kind, queue: context, call, fingerprint } = frame;
  if (kind === 'data')
    return Object.assign(decodeCounts(frame), { type: 'counts', context, call, fingerprint } as const);
  if (kind !== 'control' || frame.prefix) throw malformed(`a ${kind} frame is not a message`);
  const reader = new Reader(frame.payload, 'a message');
  const name = type.read(reader);
  const message = Object.assign(LAYOUTS[name].read(reader), { type: name, context }) as Message;
  reader.end();
  if ('dtype' in message && 'count' in message) checkElements(message);
  return message;
}

function checkElements({
  dtype,
  count,
  data,
  shape,
}: Elements & { readonly shape?: readonly number[] | undefined }): void {
  if (data && data.length !== count * elementBytes(dtype)) {
    throw malformed(`a message has ${data.length} bytes for ${count} ${dtype} elements`);
  }
  if (shape && (shape.length > MAX_DIMENSIONS || elementsIn(shape) !== count)) {
    throw malformed(`a message has a shape that does not fit its ${count} elements`);
  }
}
