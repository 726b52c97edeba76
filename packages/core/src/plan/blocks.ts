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

export function blockTable(whole: number, parts: readonly Block[] = [], arrivals = parts): Block[] {
  const table = [
    { offset: 0, length: 0 },
    { offset: 0, length: whole },
  ];
  for (let rank = 0; rank < parts.length; rank++) table.push(parts[rank], arrivals[rank]);
  return table;
}

/** `count` elements cut into `size` parts whose lengths differ by at most one. The ring's order follows this cut. */
export function evenParts(count: number, size: number): Block[] {
  const start = (rank: number) => Math.floor((rank * count) / size);
  const parts: Block[] = [];
  for (let rank = 0; rank < size; rank++) parts.push({ offset: start(rank), length: start(rank + 1) - start(rank) });
  return parts;
}

export function stridedParts(count: number, stride: number, size: number): Block[] {
  return Array.from({ length: size }, (_, rank) => ({ offset: rank * stride, length: count }));
}

export function packedParts(counts: readonly number[]): Block[] {
  let offset = 0;
  return counts.map((length) => {
    offset += length;
    return { offset: offset - length, length };
  });
}

/** The length of the shortest buffer that holds every block. */
export function extentOf(blocks: readonly Block[]): number {
  return blocks.reduce((end, { offset, length }) => (length > 0 ? Math.max(end, offset + length) : end), 0);
}
