// Envelopes as the frames of docs/wire.md. Sends, their acceptances and the counts of V calls are on the path of real
// programs, so their headers are written and read here in place, and their data goes between the link and the caller's
// buffer. All other envelopes, and whatever is malformed, go through the general codec.

import { CclError, type DType } from '@ccl/core';
import type { Deliver, Envelope, Excerpt, Message, Payload } from '@ccl/core/backend';
import { DTYPES, dtypeCode, type EnvelopeType, elementBytes, readBytes, spanOfBytes } from '@ccl/core/internal';
import { decodeFrame, type FrameHeader, HEADER_BYTES } from './frame.js';
import { decodeMessage, MessageEncoder } from './message.js';

/** A larger message is better off as tiles, which both ends work on at once. */
export const MOST_PAYLOAD_BYTES = 64 * 1024;

/** That, with a header and a count for each of 4,096 ranks, fits into this. */
export const MOST_ENVELOPE_BYTES = 100 * 1024;

/** The queue of a send, and that of an acceptance, is one of these plus the receiver's context. */
export const [SEND_QUEUES, ACCEPT_QUEUES] = [1 << 16, 2 << 16];

/** A header's first word is `CCLF`, and the second starts with version 1 and the kind of data frames. */
const [MAGIC, DATA_FRAME] = [0x464c4343, 1];
const [NO_FLAGS, COUNTS, DEFERRED_COUNTS] = [0, 1, 3];

/** Where a header's fields are. */
enum At {
  Flags = 6,
  Dtype = 7,
  Queue = 8,
  Call = 12,
  Fingerprint = 16,
  Count = 24,
  PayloadBytes = 32,
  Blocks = 40,
}

const ENVELOPE_TYPES = new Set<string>([
  'send',
  'object',
  'accept',
  'allowance',
  'counts',
  'put',
  'landed',
  'get',
  'got',
  'signal',
  'receipt',
  'trailer',
] satisfies EnvelopeType[]);

/** The longest head of a job's envelopes: a header, and a count for each rank. */
export const headBytesFor = (ranks: number): number => HEADER_BYTES + 8 * ranks;

export const isEnvelope = ({ kind, prefix, queue }: FrameHeader): boolean =>
  kind === 'control' || (kind === 'data' && (prefix !== undefined || queue >= SEND_QUEUES));

function setInteger(head: DataView, at: number, value: number): void {
  head.setInt32(at, value | 0, true);
  head.setInt32(at + 4, (value | 0) === value ? value >> 31 : Math.floor(value / 2 ** 32), true);
}

function getInteger(head: DataView, at: number): number {
  const low = head.getInt32(at, true);
  const high = head.getInt32(at + 4, true);
  return high === low >> 31 ? low : (low >>> 0) + high * 2 ** 32;
}

function writeHeader(
  head: DataView,
  flags: number,
  dtype: DType,
  queue: number,
  count: number,
  blocks: number,
  bytes: number,
) {
  head.setInt32(0, MAGIC, true);
  head.setInt32(4, DATA_FRAME | (flags << 16) | (dtypeCode(dtype) << 24), true);
  head.setInt32(At.Queue, queue, true);
  setInteger(head, At.Count, count);
  setInteger(head, At.PayloadBytes, 8 * blocks + bytes);
  setInteger(head, At.Blocks, blocks);
}

/**
 * Writes all of an envelope's frame but its payload, and gives the length of that. It gives 0 for an envelope that is
 * to go as a {@link controlFrameOf}.
 */
export function writeHead(head: DataView, context: number, envelope: Envelope, payload: Excerpt | undefined): number {
  if (envelope.type === 'send' && !envelope.shape) {
    const { id, dtype, count, tag } = envelope;
    const blocks = payload ? 0 : 1;
    const flags = payload ? NO_FLAGS : DEFERRED_COUNTS;
    writeHeader(head, flags, dtype, SEND_QUEUES + context, count, blocks, payload?.byteLength ?? 0);
    head.setInt32(At.Call, id, true);
    setInteger(head, At.Fingerprint, tag);
    if (!payload) setInteger(head, HEADER_BYTES, count);
    return headBytesFor(blocks);
  }
  if (envelope.type === 'accept') {
    writeHeader(head, NO_FLAGS, 'u8', ACCEPT_QUEUES + context, 0, 0, 0);
    head.setInt32(At.Call, envelope.id, true);
    setInteger(head, At.Fingerprint, 0);
    return HEADER_BYTES;
  }
  if (envelope.type !== 'counts') return 0;
  const { counts } = envelope;
  let total = 0;
  for (let rank = 0; rank < counts.length; total += counts[rank++]) setInteger(head, headBytesFor(rank), counts[rank]);
  writeHeader(
    head,
    payload ? COUNTS : DEFERRED_COUNTS,
    envelope.dtype,
    context,
    total,
    counts.length,
    payload?.byteLength ?? 0,
  );
  head.setUint32(At.Call, envelope.call, true);
  head.setBigUint64(At.Fingerprint, envelope.fingerprint, true);
  return headBytesFor(counts.length);
}

const encoder = new MessageEncoder();

/** The bytes hold only until the next call. */
export function controlFrameOf(context: number, envelope: Envelope, payload: Excerpt | undefined): Uint8Array {
  const data = payload && readBytes(payload.span, payload.byteOffset, payload.byteLength);
  return encoder.encode(Object.assign({ context, data }, envelope) as Message);
}

/** A frame that has come, in two parts. The head is its header and any counts. */
export interface IncomingFrame {
  readonly head: DataView;
  readonly headBytes: number;
  readonly body: Payload;
  readonly bodyBytes: number;
}

/** Decodes a frame and delivers its envelope. It throws `PROTOCOL` if the frame is malformed. */
export function deliverFrame(from: number, frame: IncomingFrame, deliver: Deliver): void {
  const { head, headBytes, body, bodyBytes } = frame;
  const flags = head.getUint8(At.Flags);
  const dtype: DType | undefined = DTYPES[head.getUint8(At.Dtype)];
  const queue = head.getUint32(At.Queue, true);
  const count = getInteger(head, At.Count);
  const blocks = getInteger(head, At.Blocks);
  const isData = head.getUint16(4, true) === DATA_FRAME && dtype !== undefined && headBytes === headBytesFor(blocks);
  if (isData && bodyBytes === (flags === DEFERRED_COUNTS ? 0 : count * elementBytes(dtype))) {
    const call = head.getUint32(At.Call, true);
    const isBare = flags === NO_FLAGS && blocks === 0;
    const counts = flags === COUNTS || flags === DEFERRED_COUNTS ? countsIn(head, blocks, count, dtype) : undefined;
    const payload = flags === DEFERRED_COUNTS ? undefined : body;
    const context = queue % SEND_QUEUES;
    if (queue - context === SEND_QUEUES && (payload ? isBare : counts?.length === 1)) {
      const tag = getInteger(head, At.Fingerprint);
      deliver(from, context, { type: 'send', id: call, dtype, count, tag, shape: undefined }, payload);
      return;
    }
    if (queue - context === ACCEPT_QUEUES && isBare && count === 0) {
      deliver(from, context, { type: 'accept', id: call }, undefined);
      return;
    }
    if (queue === context && counts) {
      const fingerprint = head.getBigUint64(At.Fingerprint, true);
      deliver(from, context, { type: 'counts', call, fingerprint, dtype, counts }, payload);
      return;
    }
  }
  const message = decodeMessage(decodeFrame(joined(frame)));
  if (!ENVELOPE_TYPES.has(message.type)) throw new CclError('PROTOCOL', `a ${message.type} came on a data link`);
  deliver(from, message.context, message as Envelope, 'data' in message ? message.data : undefined);
}

/** The counts of a prefix, if they are sizes that add up to `total`. */
function countsIn(head: DataView, blocks: number, total: number, dtype: DType): number[] | undefined {
  const counts = new Array<number>(blocks);
  let left = total;
  for (let rank = 0; rank < blocks; left -= counts[rank++]) {
    counts[rank] = getInteger(head, headBytesFor(rank));
    if (counts[rank] < 0) return undefined;
  }
  return left === 0 && Number.isSafeInteger(total * elementBytes(dtype)) ? counts : undefined;
}

function joined({ head, headBytes, body, bodyBytes }: IncomingFrame): Uint8Array {
  const memory = new Uint8Array(headBytes + bodyBytes);
  memory.set(new Uint8Array(head.buffer, head.byteOffset, headBytes));
  if (ArrayBuffer.isView(body)) memory.set(body, headBytes);
  else body.copyTo(spanOfBytes(memory), headBytes);
  return memory;
}
