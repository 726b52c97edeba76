import { createRequire } from 'node:module';
import { CclError, type ErrorCode, type TypedArray } from '@ccl/core';
import type { Fault } from '@ccl/core/backend';
import { ERROR_CODES, reasonText } from '@ccl/core/internal';
import type { Capacity } from '../data-plane.js';
import type { Connections, DeviceOptions, NativeDevice } from '../rdma/native.js';

/** The places in `registers`. */
export const [PROGRAM, CALL, INPUT, OUTPUT, OUTCOME] = [0, 1, 2, 3, 4];

/** The outcomes that are not tickets: the call is done, or done and the event loop is due a turn. */
export const DONE = 0;
export const DONE_AND_OVERDUE = -1;

export interface NativeProgram {
  /** It holds for as long as this object is reachable. */
  readonly address: number;
  /** What a call's buffers must hold. */
  readonly inputBytes: number;
  readonly outputBytes: number;
}

export interface NativeEngine {
  bind(program: Float64Array, fingerprint: bigint): NativeProgram;
  /** The arguments and outcome of `start`. Passing them through Node-API would take longer than a small call does. */
  readonly registers: Float64Array;
  /** The outcome of a call that is handed to the engine's thread is a ticket, which is reported when it ends. */
  start(): void;
  /** Keeps a buffer's memory until the ticket is released, even if it is detached. Says if it can be transferred. */
  hold(ticket: number, buffer: ArrayBufferLike): boolean;
  release(ticket: number): void;
  /** Zeroed memory that this host's other ranks can read in place, unless there is none or it would not be worth it. */
  allocate(bytes: number): ArrayBuffer | undefined;
  cancel(): void;
  close(): void;
}

/** The engine copies every descriptor that it is given. A segment of −1 is none. */
export interface EngineOptions extends Capacity {
  readonly rank: number;
  readonly segment: number;
  readonly peers: readonly ({ socket: number; segment: number; loopback: boolean } | undefined)[];
  /** The other ranks that `peers` leaves out are reached by RDMA. */
  readonly rdma: Connections | undefined;
  readonly simd: string;
  /** Whether `allocate` gives memory. Each rank that reads such memory maps 64 GiB of addresses for it. */
  readonly lends: boolean;
  readonly crowded: boolean;
  readonly sharesThread: boolean;
}

/** See native/links/mailbox.h. */
export interface NativeMailbox {
  put(bytes: Uint8Array): boolean;
  take(room: Uint8Array): number;
  setOpen(open: boolean): void;
  countReadFromSocket(bytes: number): void;
  close(): void;
}

type SegmentOwner = Pick<EngineOptions, 'rank' | 'segment'>;

export interface Addon {
  /** The kernels that this CPU can run, fastest first. */
  readonly simd: readonly string[];
  /** It holds until the array is detached or collected. */
  addressOf(array: TypedArray): number;
  yieldCore(): void;
  /** Neither waits. Each gives a count of bytes, which may be 0, or a negated errno. */
  send(fd: number, bytes: Uint8Array): number;
  receive(fd: number, room: Uint8Array): number;
  openMailbox(own: SegmentOwner, peer: SegmentOwner, capacity: Capacity): NativeMailbox;
  createSegment(ranks: number, capacity: Capacity): { readonly fd: number; close(): void };
  createEngine(options: EngineOptions, report: (ticket: number, fault: Fault | undefined) => void): NativeEngine;
  /** Left out if it was built without the header of libibverbs. */
  readonly openRdma?: (options: DeviceOptions) => NativeDevice;
}

/** The addon, or why there is none and what to do about it. */
export function loadAddon(): Addon | string {
  if (process.platform !== 'linux') return "the native engine runs only on Linux. Use engine: 'portable'.";
  const root = new URL('..', import.meta.url);
  try {
    return createRequire(root)('./build/Release/ccl.node');
  } catch (error) {
    const cause =
      (error as NodeJS.ErrnoException).code === 'MODULE_NOT_FOUND' ? 'it has not been built' : reasonText(error);
    const fix = `With CMake and a C++20 compiler, run "ccl build" from @ccl/cli, or use engine: 'portable'.`;
    return `the native addon cannot be loaded: ${cause}. ${fix}`;
  }
}

/** Runs an action on the addon, whose errors have a code but not the class. */
export function natively<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    const { code, message } = error as { code: ErrorCode; message: string };
    throw error instanceof CclError || !ERROR_CODES.includes(code) ? error : new CclError(code, message);
  }
}
