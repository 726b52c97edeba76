import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

const FILE = fileURLToPath(new URL('../build/Release/stand_in.node', import.meta.url));

/** Why there is no stand-in here, if there is none. */
export const absence = existsSync(FILE) ? undefined : "CUDA's stand-in needs Linux, CMake and a C++ compiler";

export interface Options {
  /** How many GPUs the process sees. */
  readonly devices?: number;
  /** The host's number for the first of those, as if `CUDA_VISIBLE_DEVICES` hid the ones before it. */
  readonly firstDevice?: number;
  readonly peerAccess?: boolean;
  /** Whether another process's memory and events can be opened. */
  readonly ipc?: boolean;
  readonly memoryBytes?: number;
  /** Integers that pick how work is delayed and reordered. */
  readonly schedule?: readonly number[];
}

/** What has happened so far. */
export interface Counts {
  /** Kernels, copies and fills, a graph's among them. */
  readonly launches: number;
  readonly graphLaunches: number;
  /** How often the host has blocked for the device, or found by polling that work was done. */
  readonly hostWaits: number;
  /** Bytes that kernels and copies have read or written on another GPU, or in another process's memory. */
  readonly peerBytes: number;
  /** The same for host memory. */
  readonly hostBytes: number;
  readonly imports: number;
  /** The devices that have a context. */
  readonly contexts: readonly number[];
}

/** What a test can ask and do, beside the addon's own functions. */
export interface Controls {
  counts(): Counts;
  /** The kind of each thing that has been made and not released. */
  live(): string[];
  /** The rules of CUDA that have been broken. */
  violations(): string[];
  /** Holds up a stream, as a long kernel would, until it is resumed. */
  pause(stream: bigint): void;
  resume(stream: bigint): void;
  /** Allocates memory that cannot be exported, as that of a stream-ordered pool cannot. */
  mallocUnshareable(device: number, bytes: number): bigint;
  /** For a test that plays another addon: addresses of memory and of a function that notes its arguments. */
  addressOf(buffer: ArrayBuffer): bigint;
  peek(address: bigint, bytes: number): Uint8Array;
  deleter(): bigint;
  deleted(): bigint[];
  invoke(address: bigint, argument: bigint): void;
}

/**
 * The real addon on a runtime of its own, as one process has it. Kernels run on the CPU, as late and in as odd an order
 * as CUDA's rules allow. It says nothing about a real GPU's speed.
 */
export function standIn<Driver = unknown>(options: Options = {}): Driver & Controls {
  const addon: Record<string, (...args: unknown[]) => unknown> = createRequire(FILE)(FILE);
  const defaults = { devices: 1, firstDevice: 0, peerAccess: true, ipc: true, memoryBytes: 2 ** 32, schedule: [] };
  const runtime = addon.newRuntime({ ...defaults, ...options });
  const onRuntime =
    (name: string) =>
    (...args: unknown[]) => {
      addon.select(runtime);
      return addon[name](...args);
    };
  return Object.fromEntries(Object.keys(addon).map((name) => [name, onRuntime(name)])) as Driver & Controls;
}
