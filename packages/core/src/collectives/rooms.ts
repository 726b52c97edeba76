import { newView, type View, viewOf } from '../call/view.js';
import { type DType, elementBytes, viewAs } from '../data/dtype.js';

/** Core works on a buffer in pieces of this size, which stay in the cache between its steps. */
export const PIECE_BYTES = 256 * 1024;
/** Over a network each collective costs system calls and a wait, so a piece that takes whole collectives is longer. */
export const LONG_PIECE_BYTES = 1024 * 1024;

const LEAST_ROOM_BYTES = 1024;
const KEPT_ROOMS = 16;

/** All ranks on a thread share them. */
const idle: Uint8Array[] = [];

/** Host memory that a call borrows. A call that fails keeps its rooms, since work may still be touching them. */
export class Room {
  readonly view: View;
  private readonly memory: Uint8Array;
  private users = 1;

  /** Its contents are left over from its last use. */
  constructor(dtype: DType, length: number) {
    const bytes = length * elementBytes(dtype);
    const found = idle.findLastIndex((memory) => memory.length >= bytes);
    const rounded = bytes > LONG_PIECE_BYTES ? bytes : 2 << (31 - Math.clz32(Math.max(bytes, LEAST_ROOM_BYTES) - 1));
    this.memory = found < 0 ? (newView('u8', rounded).memory as Uint8Array) : idle.splice(found, 1)[0];
    this.view = viewOf('a room', viewAs(dtype, this.memory.subarray(0, bytes)), dtype);
  }

  /** Adds a user, who is to call `leave`. */
  share(): this {
    this.users++;
    return this;
  }

  leave(): void {
    if (--this.users > 0 || this.memory.length > LONG_PIECE_BYTES || this.memory.length === 0) return;
    if (idle.push(this.memory) > KEPT_ROOMS) idle.shift();
  }
}
