import { type ArrayOf, CclError, type Device, type DeviceBuffer, type DType } from '@ccl/core';
import { DeviceMemory } from '@ccl/core/backend';
import {
  bytesOf,
  checkArray,
  checkDType,
  checkInteger,
  checkLive,
  elementBytes,
  invalid,
  newArray,
} from '@ccl/core/internal';
import { deviceError } from './driver.js';
import type { Gpu } from './gpu.js';

/** `write` and `read` go through pinned memory in pieces of this size. */
const PIECE_BYTES = 8 << 20;
/** All devices share one address space, so buffers overlap exactly when their pointers say so. */
const UNIFIED = {};

/** A buffer in a GPU's memory. It lasts until it is freed or its rank closes. */
export interface CudaBuffer<T extends DType = DType> extends DeviceBuffer<T> {
  readonly pointer: bigint;
}

/** A rank's GPU. */
export interface CudaDevice extends Device {
  readonly kind: 'cuda';
  /** CUDA's number for it. */
  readonly index: number;
  alloc<T extends DType>(dtype: T, length: number): CudaBuffer<T>;
  /** A buffer on memory of this GPU that something else owns, and must keep until the calls on it have settled. */
  wrap<T extends DType>(pointer: bigint, dtype: T, length: number): CudaBuffer<T>;
}

/** What a buffer and its views share. */
class Allocation {
  freed = false;
  /** Whether the memory is really gone, which is some time after `freed`. */
  gone = false;
  private readonly copies = new Set<Promise<unknown>>();

  constructor(
    readonly gpu: Gpu,
    private readonly owned: bigint | undefined,
    private readonly unused: () => Promise<unknown>,
  ) {}

  async during(copy: Promise<void>): Promise<void> {
    this.copies.add(copy);
    await copy.finally(() => this.copies.delete(copy));
  }

  async free(): Promise<void> {
    if (this.freed) return;
    this.freed = true;
    await Promise.allSettled([this.unused(), ...this.copies]);
    this.gone = true;
    if (this.owned !== undefined) this.gpu.release(this.owned);
  }
}

export class GpuBuffer<T extends DType = DType> extends DeviceMemory implements CudaBuffer<T> {
  readonly buffer = UNIFIED;
  readonly byteOffset: number;
  readonly byteLength: number;

  constructor(
    readonly allocation: Allocation,
    readonly pointer: bigint,
    readonly dtype: T,
    readonly length: number,
  ) {
    super();
    this.byteOffset = Number(pointer);
    this.byteLength = length * elementBytes(dtype);
  }

  get freed(): boolean {
    return this.allocation.freed || this.allocation.gpu.closed;
  }

  async write(array: ArrayOf<T>, offset = 0): Promise<void> {
    checkLive('the buffer', this);
    const length = checkInteger('the length of array', checkArray('array', array, this.dtype), 0, this.length);
    const target = this.slice(checkInteger('offset', offset, 0, this.length - length), length);
    await this.allocation.during(target.transfer(bytesOf(array, this.dtype, 0, length), 'write'));
  }

  async read(): Promise<ArrayOf<T>> {
    checkLive('the buffer', this);
    const array = newArray(this.dtype, this.length);
    await this.allocation.during(this.transfer(bytesOf(array, this.dtype, 0, this.length), 'read'));
    return array;
  }

  view(start = 0, end = this.length): this {
    checkLive('the buffer', this);
    checkInteger('start', start, 0, this.length);
    return this.slice(start, checkInteger('end', end, start, this.length) - start) as this;
  }

  slice(offset: number, length: number): GpuBuffer<T> {
    return new GpuBuffer(this.allocation, this.pointer + BigInt(offset * elementBytes(this.dtype)), this.dtype, length);
  }

  free(): void {
    this.allocation.free();
  }

  private async transfer(host: Uint8Array, direction: 'read' | 'write'): Promise<void> {
    const { gpu } = this.allocation;
    try {
      for (let at = 0; at < host.length; at += PIECE_BYTES) {
        const piece = host.subarray(at, at + PIECE_BYTES);
        const pinned = gpu.borrow('pinned', piece.length);
        const [staged, own] = [(pinned.bytes as Uint8Array).subarray(0, piece.length), this.pointer + BigInt(at)];
        if (direction === 'write') staged.set(piece);
        const [to, from] = direction === 'write' ? [own, pinned.pointer] : [pinned.pointer, own];
        gpu.driver.copy(gpu.index, gpu.sideStream, to, from, piece.length);
        await gpu.finished(gpu.sideStream);
        if (direction === 'read') piece.set(staged);
        pinned.giveBack();
      }
    } catch (error) {
      gpu.quiesce();
      throw deviceError(error);
    }
  }
}

/** `unused` resolves once no pending call or open window needs a buffer, which is when freed memory may go. */
export function deviceOn(gpu: Gpu, unused: (buffer: GpuBuffer) => Promise<unknown>): CudaDevice {
  const { driver, index, sideStream } = gpu;

  function make<T extends DType>(
    dtype: T,
    length: number,
    place: (bytes: number) => [bigint, owned: boolean],
  ): GpuBuffer<T> {
    const bytes = elementBytes(checkDType(dtype)) * checkInteger('length', length);
    if (gpu.closed) throw new CclError('CLOSED', "the device's communicator has been closed");
    try {
      const [pointer, owned] = bytes === 0 ? [0n, false] : place(bytes);
      const allocation: Allocation = new Allocation(gpu, owned ? pointer : undefined, () => unused(whole));
      const whole = new GpuBuffer(allocation, pointer, dtype, length);
      return whole;
    } catch (error) {
      throw deviceError(error);
    }
  }

  return {
    kind: 'cuda',
    index,
    alloc: (dtype, length) =>
      make(dtype, length, (bytes) => {
        const pointer = gpu.malloc(bytes);
        // The caller may hand the pointer to any stream at once, so it must be zero by the time this returns.
        driver.zero(index, sideStream, pointer, bytes);
        driver.synchronize(index, sideStream);
        return [pointer, true];
      }),
    wrap: (pointer, dtype, length) =>
      make(dtype, length, (bytes) => {
        const isAligned =
          typeof pointer === 'bigint' &&
          pointer > 0n &&
          pointer < 2n ** 53n &&
          pointer % BigInt(elementBytes(dtype)) === 0n;
        if (isAligned && driver.owns(index, pointer) && driver.owns(index, pointer + BigInt(bytes - 1)))
          return [pointer, false];
        throw invalid(
          'pointer',
          `a bigint, aligned for ${dtype}, with ${bytes} bytes of GPU ${index}'s memory at it`,
          pointer,
        );
      }),
  };
}
