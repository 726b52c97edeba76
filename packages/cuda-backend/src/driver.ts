import { createRequire } from 'node:module';
import { CclError } from '@ccl/core';
import { reasonText } from '@ccl/core/internal';

/** The most sources, and the most targets, of one kernel. */
export const MAX_OPERANDS = 128;

/** One launch of the kernel, as native/combine.h describes it. `dtype` and `op` are their codes on the wire. */
export interface Combination {
  readonly dtype: number;
  readonly op: number;
  readonly count: number;
  readonly divisor: number;
  readonly narrows: boolean;
  readonly sources: readonly bigint[];
  readonly isPartial: readonly boolean[];
  readonly targets: readonly bigint[];
}

/**
 * All that the backend uses of CUDA, so that tests can replace it. Each function is one call of the runtime on the
 * given device, and throws if that fails. Pointers, streams, events and graphs are bigints.
 */
export interface Driver {
  /** It never throws. `driverVersion` is 0 without a driver, and 12080 for one of CUDA 12.8. */
  probe(): { driverVersion: number; runtimeVersion?: number; devices: number; status: string };
  /** Keeps the calling thread, and those that it starts, to these cores. */
  bindThread(cores: readonly number[]): void;
  /** Unlike the rest, it starts no context on the device. */
  busId(device: number): string;
  /** Returns whether kernels on `device` can now reach the memory of `peer`. */
  enablePeerAccess(device: number, peer: number): boolean;
  freeBytes(device: number): number;
  malloc(device: number, bytes: number): bigint;
  free(device: number, pointer: bigint): void;
  /** Host memory that every device can reach. `buffer` dangles once it is freed. */
  mallocPinned(device: number, bytes: number): { pointer: bigint; buffer: ArrayBuffer };
  freePinned(device: number, pointer: bigint): void;
  owns(device: number, pointer: bigint): boolean;
  createStream(device: number): bigint;
  destroyStream(device: number, stream: bigint): void;
  /** The only function that waits for the device. */
  synchronize(device: number, stream: bigint): void;
  createEvent(device: number): bigint;
  destroyEvent(device: number, event: bigint): void;
  /** The stream and the event must be of one device. */
  record(device: number, stream: bigint, event: bigint): void;
  /** Waits for the event's latest record so far, which may be on any device. */
  wait(device: number, stream: bigint, event: bigint): void;
  hasHappened(device: number, event: bigint): boolean;
  zero(device: number, stream: bigint, pointer: bigint, bytes: number): void;
  copy(device: number, stream: bigint, to: bigint, from: bigint, bytes: number): void;
  combine(device: number, stream: bigint, combination: Combination): void;
  beginCapture(device: number, stream: bigint): void;
  endCapture(device: number, stream: bigint): bigint;
  launchGraph(device: number, stream: bigint, graph: bigint): void;
  destroyGraph(device: number, graph: bigint): void;
  /** 64 bytes by which another process can import a whole allocation. */
  exportMemory(device: number, pointer: bigint): Uint8Array;
  importMemory(device: number, handle: Uint8Array): bigint;
  closeImport(device: number, pointer: bigint): void;
  /** A descriptor, which the caller closes, by which an adapter can reach whole pages of an allocation. */
  exportDmabuf(device: number, pointer: bigint, bytes: number): number;
}

export const unavailable = (message: string) => new CclError('UNAVAILABLE', `CUDA is not available: ${message}`);

export function deviceError(error: unknown): CclError {
  return error instanceof CclError ? error : new CclError('DEVICE', reasonText(error), { cause: error });
}

export function loadDriver(): Driver {
  const root = new URL('..', import.meta.url);
  try {
    return createRequire(root)('./build/Release/ccl_cuda.node');
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'MODULE_NOT_FOUND';
    const cause = isMissing
      ? 'the addon has not been built, which needs nvcc 12.5 or later'
      : `the addon cannot be loaded (${reasonText(error)})`;
    throw unavailable(`${cause}. On Linux, with nvcc on the PATH, run "ccl build" from @ccl/cli.`);
  }
}

/** The first driver for each major version of CUDA. It runs the addon of any minor version. */
const FIRST_DRIVERS: Record<number, string> = { 12: 'R525', 13: 'R580' };

/** Throws `UNAVAILABLE`, saying what is missing, unless there is a GPU. */
export function countDevices(driver: Driver): number {
  const { driverVersion, runtimeVersion = 0, devices, status } = driver.probe();
  if (driverVersion === 0) throw unavailable('there is no NVIDIA driver. Install one, or use tcp() or simulator().');
  const [offered, needed] = [driverVersion, runtimeVersion].map((version) => Math.floor(version / 1000));
  if (devices === 0 && offered < needed) {
    const wanted = FIRST_DRIVERS[needed] ? `driver ${FIRST_DRIVERS[needed]} or later` : 'a newer driver';
    const rebuild = offered >= 12 ? `, or run "ccl build" with the nvcc of CUDA ${offered}` : '';
    throw unavailable(
      `the addon was built with CUDA ${needed}, and the driver is for CUDA ${offered}. Install ${wanted}${rebuild}.`,
    );
  }
  if (devices === 0)
    throw unavailable(`the driver offers no GPU (${status}). Check nvidia-smi and CUDA_VISIBLE_DEVICES.`);
  return devices;
}
