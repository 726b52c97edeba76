import type { Block } from './plan.js';

// Plans name blocks by their index in a table that each call brings.

/** No elements. */
export const EMPTY = 0;
/** All of a buffer that is not divided among the ranks. */
export const WHOLE = 1;
/** The part of a divided buffer that goes to or belongs to `rank`. */
export const part = (rank: number): number => 2 + 2 * rank;
/** The part of the output that comes from `rank`, in calls that divide input and output differently. */
export const arrival = (rank: number): number => 3 + 2 * rank;

export const NO_BLOCK: Block = { offset: 0, length: 0 };

export function blockTable(whole: number, parts?: readonly Block[], arrivals = parts): Block[] {
  if (!parts || !arrivals) return [NO_BLOCK, { offset: 0, length: whole }];
  const table = new Array<Block>(part(parts.length));
  table[EMPTY] = NO_BLOCK;
  table[WHOLE] = { offset: 0, length: whole };
  for (let rank = 0; rank < parts.length; rank++) {
    table[part(rank)] = parts[rank];
    table[arrival(rank)] = arrivals[rank];
  }
  return table;
}

/**
 * `count` elements cut into `size` parts whose lengths differ by at most one record of `width`. The ring's order follows
 * this cut.
 */
export function evenParts(count: number, size: number, width = 1): Block[] {
  const parts = new Array<Block>(size);
  for (let rank = 0, offset = 0; rank < size; offset += parts[rank++].length)
    parts[rank] = { offset, length: Math.floor(((rank + 1) * count) / (size * width)) * width - offset };
  return parts;
}

export function stridedParts(count: number, stride: number, size: number): Block[] {
  const parts = new Array<Block>(size);
  for (let rank = 0; rank < size; rank++) parts[rank] = { offset: rank * stride, length: count };
  return parts;
}

export function packedParts(counts: readonly number[]): Block[] {
  const parts = new Array<Block>(counts.length);
  for (let rank = 0, offset = 0; rank < counts.length; offset += counts[rank++])
    parts[rank] = { offset, length: counts[rank] };
  return parts;
}

/** The length of the shortest buffer that holds every block. */
export function extentOf(blocks: readonly Block[]): number {
  return blocks.reduce((end, { offset, length }) => (length > 0 ? Math.max(end, offset + length) : end), 0);
}
