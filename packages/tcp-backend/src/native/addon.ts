import { createRequire } from 'node:module';
import { CclError, type ErrorCode, type TypedArray } from '@ccl/core';
import type { Fault } from '@ccl/core/backend';
import { ERROR_CODES, reasonText } from '@ccl/core/internal';
import type { Capacity } from '../data-plane.js';
import type { Connections, DeviceOptions, NativeDevice } from '../rdma/native.js';
import { canPin } from './pinning.js';

/** Its functions take most of their arguments, and give their outcome, in the engine's {@link Shared} memory. */
export interface NativeEngine {
  /** The address holds for as long as the object is reachable. */
  compile(program: Float64Array): { readonly address: number };
  /** A buffer is left out where a stage stands in for it, as is the output of a call that is in place. */
  start(input: TypedArray | undefined, output: TypedArray | undefined): void;
  /** Follows a start that has not ended. `poll` gives the ticket back when the call does. */
  park(input: TypedArray, output: TypedArray, ticket: number): void;
  /** Keeps a buffer's memory until the ticket's call ends, even if it is detached. Says if it can be transferred. */
  hold(ticket: number, buffer: ArrayBufferLike): boolean;
  send(body: TypedArray | undefined): void;
  flush(): void;
  poll(): void;
  /** Must follow a poll that has found an envelope, unless its body fits the stage and is there already. */
  take(target: TypedArray | undefined): void;
  lastFault(): Fault;
  rest(): void;
  /** Zeroed memory that this host's other ranks can read in place, unless there is none or it would not be worth it. */
  allocate(bytes: number): ArrayBuffer | undefined;
  cancel(): void;
  discard(queue: number): void;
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
  /** How much `allocate` may give. Each rank that reads such memory maps 64 GiB of addresses for it. */
  readonly lendableBytes: number;
  readonly crowded: boolean;
  readonly longestSpinMs: number;
}

export interface Addon {
  /** The kernels that this CPU can run, fastest first. */
  readonly simd: readonly string[];
  /** It holds until the array is detached or collected. */
  addressOf(array: TypedArray): number;
  /** Whether V8 still keeps the array inside its heap. */
  isInHeap(array: TypedArray): boolean;
  /** Gives the system back the whole pages of an array, which then read as zeros. */
  discard(array: TypedArray): void;
  /** As an endpoint's, with the dtypes' codes. The three arrays must have as many elements. */
  markLosers(dtype: number, indexType: number, own: TypedArray, winners: TypedArray, indices: TypedArray): void;
  createSegment(ranks: number, capacity: Capacity): { readonly fd: number; close(): void };
  /** The start of a file, which stays mapped until the buffer is collected. */
  mapFile(descriptor: number, bytes: number): ArrayBuffer;
  /** `wake` is called when there is something to poll. */
  createEngine(options: EngineOptions & { readonly shared: ArrayBuffer }, wake: () => void): NativeEngine;
  /** Left out if it was built without the header of libibverbs. */
  readonly openRdma?: (options: DeviceOptions) => NativeDevice;
}

let loaded: Addon | string | undefined;

/** The addon, or why there is none and what to do about it. */
export function loadAddon(): Addon | string {
  loaded ??= load();
  return loaded;
}

function load(): Addon | string {
  if (process.platform !== 'linux') return "the native engine runs only on Linux. Use engine: 'portable'.";
  const lack =
    'Deno' in globalThis
      ? 'take over a socket, which Deno'
      : 'Bun' in globalThis
        ? "hold a buffer's memory through V8, which Bun"
        : !canPin() && 'pin a buffer, which this runtime';
  if (lack) return `the native engine has to ${lack} does not allow. Run the job on Node, or use engine: 'portable'.`;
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
