import type { DType } from '@ccl/core';
import { elementBytes } from '@ccl/core/internal';
import { aligned, checkedBytes, type DecodeLimits, malformed, Reader, Writer } from './bytes.js';
import { checkPayloadBytes, type Frame } from './frame.js';

/** One block for each rank. */
export interface CountedBlocks {
  readonly dtype: DType;
  /** In elements. */
  readonly counts: readonly number[];
  /** The blocks, packed in rank order. Left out, they are deferred: they travel in later frames. */
  readonly data?: Uint8Array | undefined;
}

/** What a frame is part of. Each field is 0 by default. */
export type FrameLabel = Partial<Pick<Frame, 'queue' | 'call' | 'fingerprint'>>;

/** A frame whose payload is the counts and then the blocks. */
export function encodeCounts(blocks: CountedBlocks, label: FrameLabel = {}): Frame {
  return encodeCountsIn(undefined, blocks, label);
}

export function encodeCountsIn(
  room: Uint8Array | undefined,
  { dtype, counts, data }: CountedBlocks,
  { queue = 0, call = 0, fingerprint = 0n }: FrameLabel,
): Frame {
  const writer = new Writer(8 * counts.length + (data?.length ?? 0), room);
  for (const count of counts) writer.count(count);
  if (data) writer.bytes(data);
  const count = counts.reduce((total, each) => total + each, 0);
  const prefix = { blocks: counts.length, deferred: data === undefined };
  return { kind: 'data', dtype, queue, call, fingerprint, count, prefix, payload: writer.finish() };
}

/** Reads a frame's counts. The blocks borrow from its payload where that is aligned. */
export function decodeCounts(frame: Frame, limits: DecodeLimits = {}): CountedBlocks {
  const { dtype, prefix, payload } = frame;
  if (!prefix) throw malformed('the frame lacks the counts flag');
  const reader = new Reader(payload, 'the counts prefix');
  const counts: number[] = [];
  while (counts.length < prefix.blocks) counts.push(reader.count('a count'));
  const total = counts.reduce((sum, count) => sum + count, 0);
  if (!Number.isSafeInteger(total * elementBytes(dtype))) throw malformed('the sum of the counts is too large');
  if (total !== frame.count) throw malformed(`the counts add up to ${total}, but the header's count is ${frame.count}`);
  checkPayloadBytes(frame, payload.length, limits);
  if (prefix.deferred) return { dtype, counts };
  return { dtype, counts, data: aligned(reader.bytes(checkedBytes('a frame', total, dtype, limits)), dtype) };
}
