import { CclError, type DType } from '@ccl/core';
import { DTYPES } from '@ccl/core/internal';
import { aligned, checkedBytes, type DecodeLimits, malformed, Reader, Writer } from './bytes.js';

/** The length of a frame's header. */
export const HEADER_BYTES = 48;
const WIRE_VERSION = 1;

/** The bytes `CCLF`. */
const MAGIC = 0x464c4343;
const KINDS = ['data', 'credit', 'control', 'setup'] as const;
const COUNTS_FLAG = 1;
const DEFERRED_FLAG = 2;
/** The most counts in a prefix. */
const MAX_BLOCKS = 1 << 20;

/** `data` is a tile or a counts-prefixed block, `credit` frees room in a queue, and the others carry messages. */
export type FrameKind = (typeof KINDS)[number];

/** What a frame says about its payload. */
export interface FrameHeader {
  readonly kind: FrameKind;
  readonly dtype: DType;
  /** The receiver's number for a tile's queue, or for a message's communicator. */
  readonly queue: number;
  /** The low 32 bits of the call's number. In a credit, the bytes freed. */
  readonly call: number;
  readonly fingerprint: bigint;
  /** In elements. */
  readonly count: number;
  /** Set if the payload opens with `blocks` counts. If `deferred`, the elements that they count do not follow. */
  readonly prefix?: { readonly blocks: number; readonly deferred: boolean } | undefined;
}

/** What travels on a connection. */
export interface Frame extends FrameHeader {
  readonly payload: Uint8Array;
}

/** Checks a payload's length against what the header's other fields say. */
export function checkPayloadBytes({ dtype, count, prefix }: FrameHeader, bytes: number, limits: DecodeLimits): void {
  const prefixBytes = 8 * (prefix?.blocks ?? 0);
  if (prefix && prefix.blocks > MAX_BLOCKS)
    throw malformed(`a prefix has ${prefix.blocks} counts, and the limit is ${MAX_BLOCKS}`);
  if (bytes < prefixBytes) throw malformed(`the counts prefix is cut short: it has ${bytes} of ${prefixBytes} bytes`);
  const dataBytes = prefix?.deferred ? 0 : checkedBytes('a frame', count, dtype, limits);
  if (bytes - prefixBytes !== dataBytes) {
    throw malformed(
      `a frame has the wrong data length: ${bytes - prefixBytes} bytes where its header calls for ${dataBytes}`,
    );
  }
}

function writeHeader(writer: Writer, frame: Frame): Writer {
  const { kind, dtype, queue, call, fingerprint, count, prefix, payload } = frame;
  const flags = prefix ? COUNTS_FLAG | (prefix.deferred ? DEFERRED_FLAG : 0) : 0;
  writer.u32(MAGIC).u8(WIRE_VERSION).choice('kind', KINDS, kind).u8(flags).choice('dtype', DTYPES, dtype);
  writer
    .u32(queue)
    .u32(call)
    .u64(fingerprint)
    .count(count)
    .count(payload.length)
    .u32(prefix?.blocks ?? 0)
    .u32(0);
  try {
    checkPayloadBytes(frame, payload.length, { maxBytes: Infinity });
  } catch (error) {
    throw new CclError('INVALID_ARGUMENT', (error as CclError).message);
  }
  return writer;
}

/** A frame's header alone, for a writer that sends the payload from where it lies. */
export function encodeHeader(frame: Frame): Uint8Array {
  return writeHeader(new Writer(HEADER_BYTES), frame).finish();
}

/**
 * A frame's header and payload.
 *
 * @example
 * ```ts
 * encodeFrame({ kind: 'data', dtype: 'u8', queue: 0, call: 7, fingerprint: 1n, count: 2, payload: Uint8Array.of(4, 5) });
 * ```
 */
export function encodeFrame(frame: Frame): Uint8Array {
  return encodeFrameIn(undefined, frame);
}

export function encodeFrameIn(room: Uint8Array | undefined, frame: Frame): Uint8Array {
  return writeHeader(new Writer(HEADER_BYTES + frame.payload.length, room), frame)
    .bytes(frame.payload)
    .finish();
}

/** Reads and checks the header at the start of `bytes`, and says how long its payload is. */
export function decodeHeader(
  bytes: Uint8Array,
  limits: DecodeLimits = {},
): { header: FrameHeader; payloadBytes: number } {
  const reader = new Reader(bytes, 'a frame header');
  if (reader.u32() !== MAGIC) throw malformed('these bytes are not a ccl frame');
  const version = reader.u8();
  if (version !== WIRE_VERSION)
    throw malformed(`a frame has wire version ${version}, and this is version ${WIRE_VERSION}`);
  const [kind, flags, dtype] = [reader.choice('kind', KINDS), reader.u8(), reader.choice('dtype', DTYPES)];
  const fields = {
    kind,
    dtype,
    queue: reader.u32(),
    call: reader.u32(),
    fingerprint: reader.u64(),
    count: reader.count('a count'),
  };
  const [payloadBytes, blocks, reserved] = [reader.count('a payload size'), reader.u32(), reader.u32()];
  if ((flags & ~DEFERRED_FLAG) !== COUNTS_FLAG && flags !== 0)
    throw malformed(`a frame has the unknown flags ${flags}`);
  if (reserved !== 0 || (flags === 0 && blocks !== 0)) throw malformed('a frame has bits set in an unused field');
  const header =
    flags === 0 ? fields : Object.assign(fields, { prefix: { blocks, deferred: (flags & DEFERRED_FLAG) !== 0 } });
  checkPayloadBytes(header, payloadBytes, limits);
  return { header, payloadBytes };
}

/** Spreading the header would give each frame a hidden class of its own, at ten times the cost. */
export function frameOf(
  { kind, dtype, queue, call, fingerprint, count, prefix }: FrameHeader,
  bytes: Uint8Array,
): Frame {
  const frame = { kind, dtype, queue, call, fingerprint, count, payload: aligned(bytes, dtype) };
  return prefix ? Object.assign(frame, { prefix }) : frame;
}

/** Decodes exactly one frame. Its payload borrows from `bytes` unless it is misaligned there for its dtype. */
export function decodeFrame(bytes: Uint8Array, limits: DecodeLimits = {}): Frame {
  const { header, payloadBytes } = decodeHeader(bytes, limits);
  const reader = new Reader(bytes.subarray(HEADER_BYTES), 'a frame');
  const payload = reader.bytes(payloadBytes);
  reader.end();
  return frameOf(header, payload);
}
