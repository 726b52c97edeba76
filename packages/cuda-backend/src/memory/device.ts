import type { ArrayOf, Device, DType, TypedArray } from '@ccl/core';
import { checkDType, checkInteger, elementBytes, invalid, newArray, readOptions, viewAs } from '@ccl/core/internal';
import { deviceError } from '../driver.js';
import type { Flights } from '../gpu/flights.js';
import type { Gpu } from '../gpu/gpu.js';
import { Allocation, type Origin } from './allocation.js';
import { type CudaBuffer, type DLPackOptions, GpuBuffer } from './buffer.js';
import { checkVersioned, readTensor } from './dlpack.js';
import { Heap } from './heap.js';
import type { Pins } from './pinned.js';

/** A rank's GPU. */
export interface CudaDevice extends Device {
  readonly kind: 'cuda';
  /** CUDA's number for it. */
  readonly index: number;
  alloc<T extends DType>(dtype: T, length: number): CudaBuffer<T>;
  /** A buffer on memory of this GPU that something else owns, and must keep until the calls on it have settled. */
  wrap<T extends DType>(pointer: bigint, dtype: T, length: number): CudaBuffer<T>;
  /**
   * Takes over a contiguous DLPack tensor on this GPU, given its address. Its deleter is called once the buffer has been
   * freed or its rank has closed, and nothing uses it. A tensor that is refused stays the caller's.
   *
   * @example
   * ```ts
   * const gradient = comm.device.fromDLPack(framework.toDLPack(tensor));
   * await comm.allReduce(gradient, { stream: framework.currentStream(), settle: 'enqueued' });
   * ```
   */
  fromDLPack(tensor: bigint, options?: DLPackOptions): CudaBuffer & { readonly shape: readonly number[] };
  /** A zeroed array in host memory that the GPU reads and writes where it lies, so that no call has to stage it. */
  allocPinned<T extends DType>(dtype: T, length: number): ArrayOf<T>;
  /** Makes such an array an ordinary one once pending calls end, as closing its rank does. It keeps its contents. */
  freePinned(array: TypedArray): void;
}

/** What the ranks of one `open` share, and one rank's GPU. */
export interface Site {
  readonly gpu: Gpu;
  readonly flights: Flights;
  readonly pins: Pins;
}

/** `unused` resolves once no pending call or open window needs some memory. */
export function deviceOn(
  { gpu, flights, pins }: Site,
  unused: (memory: GpuBuffer | TypedArray) => Promise<unknown>,
): CudaDevice {
  const { driver, index, holdings } = gpu;
  const heap = new Heap(gpu);

  function attempt<T>(dtype: DType, length: number, make: (bytes: number) => T): T {
    const bytes = elementBytes(checkDType(dtype)) * checkInteger('length', length);
    gpu.checkOpen();
    try {
      return make(bytes);
    } catch (error) {
      throw deviceError(error);
    }
  }

  function bufferOn<T extends DType>(dtype: T, length: number, place: (bytes: number) => Origin): GpuBuffer<T> {
    const origin = attempt(dtype, length, place);
    const allocation: Allocation = new Allocation(gpu, flights, origin, () => unused(whole));
    const whole = new GpuBuffer(allocation, pins, origin.pointer, dtype, length);
    return whole;
  }

  function foreign(pointer: bigint, dtype: DType, bytes: number): Origin {
    const isAligned =
      typeof pointer === 'bigint' &&
      pointer > 0n &&
      pointer < 2n ** 53n &&
      pointer % BigInt(elementBytes(dtype)) === 0n;
    if (bytes === 0 || (isAligned && driver.owns(index, pointer) && driver.owns(index, pointer + BigInt(bytes - 1))))
      return { pointer: bytes === 0 ? 0n : pointer, bytes, isForeign: true, release() {} };
    throw invalid(
      'pointer',
      `a bigint, aligned for ${dtype}, with ${bytes} bytes of GPU ${index}'s memory at it`,
      pointer,
    );
  }

  return {
    kind: 'cuda',
    index,
    alloc: (dtype, length) =>
      bufferOn(dtype, length, (bytes) => (bytes === 0 ? foreign(0n, dtype, 0) : heap.allocate(bytes))),
    wrap: (pointer, dtype, length) => bufferOn(dtype, length, (bytes) => foreign(pointer, dtype, bytes)),
    fromDLPack(tensor, options) {
      const isVersioned = checkVersioned(readOptions(options, ['versioned']).versioned);
      const { pointer, dtype, length, shape } = readTensor(gpu, tensor, isVersioned);
      const buffer = bufferOn(dtype, length, (bytes) => {
        const origin = foreign(pointer, dtype, bytes);
        const handle = holdings.add({}, () => driver.deleteTensor(tensor, isVersioned));
        return { ...origin, handle, release: () => holdings.release(handle) };
      });
      return Object.assign(buffer, { shape });
    },
    allocPinned: (dtype, length) =>
      attempt(dtype, length, (bytes) =>
        bytes === 0 ? newArray(dtype, 0) : viewAs(dtype, new Uint8Array(pins.allocate(gpu, bytes))),
      ),
    freePinned(array) {
      if (!ArrayBuffer.isView(array)) throw invalid('array', 'an array from allocPinned', array);
      if (pins.pointerOf(array) !== undefined) unused(new Uint8Array(array.buffer)).then(() => pins.release(array));
    },
  };
}
