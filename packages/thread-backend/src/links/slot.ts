// A queue goes one way between two ranks, and is a ring of slots. Each entry says where the next will be, so the writer
// can make the ring longer at any time. An entry of a few bytes lies in its slot. Any other lies in a shuttle, in a
// buffer from the writer's pool, or in a buffer from `device.alloc` that the writer lends.

import { LINE_BYTES } from '../memory/layout.js';

/** The words of a queue's three lines. */
export enum Queue {
  /** How many entries the reader has released. */
  Released,
  /** Set while the writer waits for room or for a loan, and so needs to be woken. */
  IsAwaited,
  Number,
  /** The pair's queue that was made before this one, or 0. */
  Earlier,
  /** Where the writer puts a small entry together. The reader polls its slot, and would take the line away between stores. */
  Draft = 32,
  FirstSlot = 64,
}

/** The words of a slot. */
export enum Slot {
  /** The entry's number, from 1. It is written last. */
  Sequence,
  Next,
  Bytes,
  Address,
  Call,
  Low,
  High,
  /** For a loan, one more than the writer's recalls when it was made. Otherwise 0 or {@link IN_SHUTTLE}. */
  Loan,
  Data,
}

export const IN_SHUTTLE = -1;

export const INLINE_BYTES = LINE_BYTES - 4 * Slot.Data;
