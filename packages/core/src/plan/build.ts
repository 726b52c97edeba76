import { WHOLE } from './blocks.js';
import type { BufferOperand, Form, Operand, PeerOperand, ScratchOperand, Step } from './plan.js';

// The words in which algorithms are written.

export const input = (block = WHOLE): BufferOperand => ({ buffer: 'input', block });
export const output = (block = WHOLE): BufferOperand => ({ buffer: 'output', block });
export const scratch = (index: number, holds: Form = 'partial'): ScratchOperand => ({ scratch: index, holds });
export const peer = (rank: number, holds: Form, channel = 0): PeerOperand => ({ peer: rank, channel, holds });
export const step = (block: number, from: Operand[], to: Operand[]): Step => ({ from, to, block });

/** `start`, and the integers after it that are below `end`. */
export function range(start: number, end: number): number[] {
  const values: number[] = [];
  for (let value = start; value < end; value++) values.push(value);
  return values;
}

/** The other ranks, from the next one onward, so that ranks that go through theirs together never share a target. */
export function othersAfter(rank: number, size: number): number[] {
  return range(1, size).map((distance) => (rank + distance) % size);
}

/** 1, 2, 4 and so on, below `size`. */
export function doublings(size: number): number[] {
  return range(0, 32 - Math.clz32(size - 1)).map((power) => 2 ** power);
}

/** What the combination of `ranks` ranks' values holds until it is finished. One rank's value travels as it is. */
export function formAfter(ranks: number): Form {
  return ranks === 1 ? 'input' : 'partial';
}
