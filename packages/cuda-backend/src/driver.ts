import { createRequire } from 'node:module';
import { CclError } from '@ccl/core';
import { reasonText } from '@ccl/core/internal';

/** The most sources, and the most targets, of one kernel. */
export const MAX_OPERANDS = 128;

/** Sources that are combined into every target, as native/launch.h describes it. `dtype` and `op` are their codes on the wire. */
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

/** Copies of each source to the target of the same index. */
export interface Copies {
  readonly sources: readonly bigint[];
  readonly targets: readonly bigint[];
  readonly bytes: readonly number[];
}

export type Launch = Combination | Copies;

export const copyOf = (to: bigint, from: bigint, bytes: number): Copies => ({
  sources: [from],
  targets: [to],
  bytes: [bytes],
});

/** A tensor in DLPack's terms. Its strides are in elements. */
export interface Tensor {
  readonly pointer: bigint;
  readonly device: number;
  readonly code: number;
  readonly bits: number;
  readonly shape: readonly number[];
  readonly strides?: readonly number[];
}

/**
 * The addon, which is all that the backend uses of CUDA. Most functions are one call of the runtime on the given device,
 * and throw if that fails. Pointers, streams, events and graphs are bigints.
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
  /** Like `freePinned`, `unpin` and `closeImport`, it may block until the whole device is idle. */
  free(device: number, pointer: bigint): void;
  /** Host memory that every device can reach. `buffer` dangles once it is freed. */
  mallocPinned(device: number, bytes: number): { pointer: bigint; buffer: ArrayBuffer };
  freePinned(device: number, pointer: bigint): void;
  /** Zeroed host memory that shares its pages with nothing else, and lasts as long as the buffer. */
  newPages(bytes: number): ArrayBuffer;
  /** Gives the address at which every device can reach the pages. */
  pin(device: number, pages: ArrayBuffer): bigint;
  unpin(device: number, pages: ArrayBuffer): void;
  owns(device: number, pointer: bigint): boolean;
  /** The allocation that a pointer lies in, if there is one. No other in this process ever has its `id`. */
  allocationOf(device: number, pointer: bigint): { base: bigint; bytes: number; id: number } | undefined;
  /** 64 bytes by which another process can import a whole allocation. */
  exportMemory(device: number, pointer: bigint): Uint8Array;
  importMemory(device: number, handle: Uint8Array): bigint;
  closeImport(device: number, pointer: bigint): void;
  /** A descriptor, which the caller closes, by which an adapter can reach whole pages of an allocation. */
  exportDmabuf(device: number, pointer: bigint, bytes: number): number;

  /** The device takes the work of an urgent stream before that of others. */
  createStream(device: number, isUrgent?: boolean): bigint;
  destroyStream(device: number, stream: bigint): void;
  synchronize(device: number, stream: bigint): void;
  createEvent(device: number, isInterprocess?: boolean): bigint;
  exportEvent(device: number, event: bigint): Uint8Array;
  importEvent(device: number, handle: Uint8Array): bigint;
  destroyEvent(device: number, event: bigint): void;
  /** The stream and the event must be of one device. */
  record(device: number, stream: bigint, event: bigint): void;
  /** Waits for the event's latest record so far, which may be on any device. */
  wait(device: number, stream: bigint, event: bigint): void;
  hasHappened(device: number, event: bigint): boolean;
  fill(device: number, stream: bigint, pointer: bigint, byte: number, bytes: number): void;
  /** Unless `guard` is 0n, the launch does nothing if the word at that address is set by the time that it starts. */
  launch(device: number, stream: bigint, launch: Launch, guard: bigint): void;
  /** The launches of each level come after all those of the level before. */
  createGraph(device: number, levels: readonly (readonly { device: number; launch: Launch }[])[]): bigint;
  launchGraph(device: number, stream: bigint, graph: bigint): void;
  destroyGraph(device: number, graph: bigint): void;

  /** Undefined if what is at the address cannot be a managed tensor of that kind. */
  readTensor(
    address: bigint,
    isVersioned: boolean,
  ): (Tensor & { deviceType: number; lanes: number; isReadOnly?: boolean }) | undefined;
  /** Calls the deleter of another's tensor. */
  deleteTensor(address: bigint, isVersioned: boolean): void;
  /** Makes a managed tensor, and gives its address. */
  lendTensor(tensor: Required<Tensor>, isVersioned: boolean): bigint;
  /** Says whether the deleter of such a tensor has been called. If so, the address is no longer valid. */
  reclaimTensor(address: bigint, isVersioned: boolean): boolean;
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
