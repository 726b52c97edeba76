// The simulator can give out buffers that have a length and no memory. Core treats them as it does host memory, so that a
// call on them sends the same messages at the same times.

import { DeviceMemory, type Memory } from './memory.js';

export abstract class BlankMemory extends DeviceMemory {}

export const isBlank = (memory: Memory): boolean => memory instanceof BlankMemory;

let zeros = new Uint8Array(0);
const blanks = new WeakSet<ArrayBufferLike>();

/** What rides in an envelope in place of their bytes. */
export function blankPayload(byteLength: number): Uint8Array {
  if (zeros.length < byteLength) zeros = new Uint8Array(2 * byteLength);
  blanks.add(zeros.buffer);
  return zeros.subarray(0, byteLength);
}

export const isBlankPayload = (payload: object): boolean => ArrayBuffer.isView(payload) && blanks.has(payload.buffer);

/** Says what each end of a transfer has. */
export const mixedText = (blank: string, valued: string): string =>
  `${blank} has a buffer with no values, and ${valued} has a typed array`;
