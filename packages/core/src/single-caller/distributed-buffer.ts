import type { Device, DeviceBuffer, HostBuffer, HostDevice } from '../data/buffer.js';
import type { DType } from '../data/dtype.js';
import { checkRank } from '../data/scalars.js';

/** The buffers that device `D` allocates. */
type BufferOn<D extends Device, T extends DType> = D extends HostDevice
  ? HostBuffer<T>
  : DeviceBuffer<T> & Omit<ReturnType<D['alloc']>, keyof DeviceBuffer>;

/** One buffer on each rank of an {@link InProcessCollective}. Lengths may differ or be 0. */
export interface DistributedBuffer<T extends DType, D extends Device> {
  readonly dtype: T;
  /** Each rank's device. */
  readonly devices: readonly D[];
  readonly lengths: readonly number[];
  /** That rank's own buffer. */
  rank(rank: number): BufferOn<D, T>;
  /** Frees every rank's buffer. */
  free(): void;
}

export class Shards<T extends DType, D extends Device> implements DistributedBuffer<T, D> {
  readonly lengths: readonly number[];

  constructor(
    readonly dtype: T,
    readonly devices: readonly D[],
    private readonly buffers: readonly DeviceBuffer[],
  ) {
    this.lengths = Object.freeze(buffers.map(({ length }) => length));
  }

  rank(rank: number): BufferOn<D, T> {
    return this.buffers[checkRank('rank', rank, this.buffers.length)] as BufferOn<D, T>;
  }

  free(): void {
    for (const buffer of this.buffers) buffer.free();
  }
}
