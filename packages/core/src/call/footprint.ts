import type { Footprint } from '../backend/inspector.js';
import { stridedParts } from '../plan/blocks.js';
import type { Caller, FixedRequest, LearnedRequest } from './request.js';
import { sliceOf, type View } from './view.js';

/** Gaps between strided blocks are no part of it, and nor is an output that the caller has yet to see. */
export function fixedFootprint(request: FixedRequest, { rank, size }: Caller): Footprint {
  const { pattern, descriptor, input, output, allocated, stride } = request;
  const { root = rank, count = 0 } = descriptor;
  const blocksOf = (view: View) =>
    stride > count && view.length > count
      ? stridedParts(count, stride, size).map((block) => sliceOf(view, block))
      : [view];
  const isRoot = root === rank;
  const reads = isRoot || (pattern !== 'broadcast' && pattern !== 'scatter');
  const keeps = pattern === 'broadcast' && isRoot && input.memory === output.memory;
  const writes = !allocated && !keeps && (isRoot || (pattern !== 'reduce' && pattern !== 'gather'));
  const indices = request.extension?.indices ? [request.extension.indices] : [];
  return {
    reads: reads ? [...blocksOf(input), ...indices] : [],
    writes: writes ? [...blocksOf(output), ...indices] : [],
    inPlace: true,
  };
}

/** With offsets, what is written is known only if the counts are given too. */
export function learnedFootprint({ input, output, sends, offsets, expected }: LearnedRequest): Footprint {
  const distinct = [...new Map(sends.map((block) => [`${block.offset} ${block.length}`, block])).values()];
  const arrivals = offsets?.map((offset, rank) => ({ offset, length: expected?.[rank] ?? 0 }));
  return {
    reads: distinct.map((block) => sliceOf(input, block)),
    writes: output ? (arrivals?.map((block) => sliceOf(output, block)) ?? [output]) : [],
    inPlace: true,
  };
}
