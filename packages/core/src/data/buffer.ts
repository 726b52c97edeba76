import type { ArrayOf, DType, TypedArray } from './dtype.js';

/** Memory on a rank's device. */
export interface DeviceBuffer<T extends DType = DType> {
  readonly dtype: T;
  /** In elements. */
  readonly length: number;
  /** Copies `array` in, starting at element `offset`. */
  write(array: ArrayOf<T>, offset?: number): Promise<void>;
  /** Copies the contents out. */
  read(): Promise<ArrayOf<T>>;
  /** Elements `start` up to `end`, sharing this buffer's memory. */
  view(start?: number, end?: number): this;
  /** Gives up the memory, for every view of it, once pending calls end. */
  free(): void;
}

/** What a rank computes on. */
export interface Device {
  readonly kind: string;
  /** A zeroed buffer of `length` elements. */
  alloc<T extends DType>(dtype: T, length: number): DeviceBuffer<T>;
}

/** A {@link DeviceBuffer} in host memory. */
export interface HostBuffer<T extends DType = DType> extends DeviceBuffer<T> {
  /** The buffer's own memory. After `free()` it may read as zeros or, on threads, be another buffer's. */
  readonly array: ArrayOf<T>;
}

/** The device of the simulator, of `tcp()` and of `threads()`. */
export interface HostDevice extends Device {
  readonly kind: 'host';
  alloc<T extends DType>(dtype: T, length: number): HostBuffer<T>;
}

/** What calls take. */
export type Data = TypedArray | DeviceBuffer;
