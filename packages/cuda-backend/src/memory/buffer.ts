import type { ArrayOf, DeviceBuffer, DType, TypedArray } from '@ccl/core';
import { DeviceMemory } from '@ccl/core/backend';
import { bytesOf, checkArray, checkInteger, checkLive, elementBytes, newArray, readOptions } from '@ccl/core/internal';
import { copyOf, deviceError } from '../driver.js';
import { type Allocation, extentAt } from './allocation.js';
import { checkVersioned, lendTensor } from './dlpack.js';
import type { Pins } from './pinned.js';

/** `write` and `read` take an ordinary array through pinned memory in pieces of this size. */
const PIECE_BYTES = 8 << 20;
/** All devices share one address space, so buffers overlap exactly when their pointers say so. */
const UNIFIED = {};

/** Which of DLPack's two structs an address is of. */
export interface DLPackOptions {
  /** The default, true, is `DLManagedTensorVersioned`. With false it is the older `DLManagedTensor`. */
  readonly versioned?: boolean | undefined;
}

/** A buffer in a GPU's memory. It lasts until it is freed or its rank closes. */
export interface CudaBuffer<T extends DType = DType> extends DeviceBuffer<T> {
  readonly pointer: bigint;
  /** Copies the contents out, into a new array or into one of the same length. */
  read(into?: ArrayOf<T>): Promise<ArrayOf<T>>;
  /**
   * The address of a new DLPack tensor on this memory, for an addon to take over. The memory lasts until that calls the
   * tensor's deleter, even if the buffer is freed or its rank closes first.
   */
  toDLPack(options?: DLPackOptions & { readonly shape?: readonly number[] | undefined }): bigint;
}

export class GpuBuffer<T extends DType = DType> extends DeviceMemory implements CudaBuffer<T> {
  readonly buffer = UNIFIED;
  readonly byteOffset: number;
  readonly byteLength: number;

  constructor(
    readonly allocation: Allocation,
    private readonly pins: Pins,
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
    await this.allocation.during(target.transfer(array, 'write'));
  }

  async read(into?: ArrayOf<T>): Promise<ArrayOf<T>> {
    checkLive('the buffer', this);
    const array = into ?? newArray(this.dtype, this.length);
    checkInteger('the length of into', checkArray('into', array, this.dtype), this.length, this.length);
    await this.allocation.during(this.transfer(array, 'read'));
    return array;
  }

  view(start = 0, end = this.length): this {
    checkLive('the buffer', this);
    checkInteger('start', start, 0, this.length);
    return this.slice(start, checkInteger('end', end, start, this.length) - start) as this;
  }

  slice(offset: number, length: number): GpuBuffer<T> {
    const { allocation, pins, pointer, dtype } = this;
    return new GpuBuffer(allocation, pins, pointer + BigInt(offset * elementBytes(dtype)), dtype, length);
  }

  toDLPack(options?: unknown): bigint {
    checkLive('the buffer', this);
    const { shape, versioned } = readOptions(options, ['shape', 'versioned']);
    const { gpu, origin } = this.allocation;
    this.allocation.isLent = true;
    return lendTensor(gpu, this, origin.handle, shape, checkVersioned(versioned));
  }

  free(): void {
    this.allocation.free();
  }

  private async transfer(array: TypedArray, direction: 'read' | 'write'): Promise<void> {
    const { gpu, flights } = this.allocation;
    const { byteLength } = this;
    const copy = (host: bigint, at: number, bytes: number) => {
      const own = this.pointer + BigInt(at);
      gpu.driver.launch(
        gpu.index,
        gpu.sideStream,
        direction === 'write' ? copyOf(own, host, bytes) : copyOf(host, own, bytes),
        0n,
      );
      return gpu.finished(gpu.sideStream);
    };
    try {
      const inTheWay = flights.detachedOn(extentAt(this.pointer, byteLength, direction === 'write'));
      if (inTheWay) await inTheWay;
      gpu.checkOpen();
      const pinned = this.pins.pointerOf(array);
      if (pinned !== undefined && byteLength > 0) {
        const letGo = this.pins.retain(array);
        return await copy(pinned, 0, byteLength).finally(letGo);
      }
      for (let at = 0; at < byteLength; at += PIECE_BYTES) {
        const piece = bytesOf(array, this.dtype, 0, this.length).subarray(at, at + PIECE_BYTES);
        const loan = gpu.borrow('pinned', piece.length);
        const staged = (loan.bytes as Uint8Array).subarray(0, piece.length);
        if (direction === 'write') staged.set(piece);
        await copy(loan.pointer, at, piece.length);
        gpu.checkOpen();
        if (direction === 'read') piece.set(staged);
        loan.giveBack();
      }
    } catch (error) {
      gpu.quiesce(gpu.sideStream);
      throw deviceError(error);
    }
  }
}
