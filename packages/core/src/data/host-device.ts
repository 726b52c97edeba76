import { CclError } from '../errors.js';
import type { HostBuffer, HostDevice } from './buffer.js';
import { type ArrayOf, bytesOf, type DType, elementBytes, newArray, type TypedArray, viewAs } from './dtype.js';
import { checkDType, checkInteger } from './scalars.js';
import { allocating, checkArray } from './typed-array.js';

/** The garbage collector owns the addresses. `free()` stops further calls from using them, and tells the backend. */
export class HostAllocation<T extends DType = DType> implements HostBuffer<T> {
  constructor(
    readonly dtype: T,
    readonly length: number,
    readonly array: ArrayOf<T>,
    private readonly allocation: { freed: boolean; readonly onFree?: (() => void) | undefined },
  ) {}

  get freed(): boolean {
    return this.allocation.freed;
  }

  async write(array: ArrayOf<T>, offset = 0): Promise<void> {
    checkLive('the buffer', this);
    const length = checkInteger('the length of array', checkArray('array', array, this.dtype), 0, this.length);
    checkInteger('offset', offset, 0, this.length - length);
    bytesOf(this.array, this.dtype, offset, length).set(bytesOf(array, this.dtype, 0, length));
  }

  async read(): Promise<ArrayOf<T>> {
    checkLive('the buffer', this);
    return this.array.slice() as ArrayOf<T>;
  }

  view(start = 0, end = this.length): this {
    checkLive('the buffer', this);
    checkInteger('start', start, 0, this.length);
    checkInteger('end', end, start, this.length);
    const array = viewAs(this.dtype, bytesOf(this.array, this.dtype, start, end - start));
    return new HostAllocation(this.dtype, end - start, array, this.allocation) as this;
  }

  free(): void {
    if (!this.freed) this.allocation.onFree?.();
    this.allocation.freed = true;
  }
}

export function checkLive(name: string, buffer: { readonly freed: boolean }): void {
  if (buffer.freed) throw new CclError('INVALID_ARGUMENT', `${name} must be live, but it has been freed`);
}

interface HostMemory {
  /** Told of each allocation first, and may throw. It returns what `free()` calls. */
  readonly book?: ((bytes: number) => () => void) | undefined;
  /** Zeroed memory that is better than the runtime's own, if there is any. */
  readonly provide?: ((bytes: number) => ArrayBuffer | Uint8Array | undefined) | undefined;
  /** Given each new buffer, and may throw. It returns what `free()` calls, if there is anything to do. */
  readonly manage?: ((memory: TypedArray) => (() => void) | undefined) | undefined;
}

/** Host memory as a device. */
export function newHostDevice({ book, provide, manage }: HostMemory = {}): HostDevice {
  return {
    kind: 'host',
    alloc(dtype, length) {
      const bytes = elementBytes(checkDType(dtype)) * checkInteger('length', length);
      const unbook = book?.(bytes);
      try {
        const provided = provide?.(bytes);
        const array = provided
          ? viewAs(dtype, ArrayBuffer.isView(provided) ? provided : new Uint8Array(provided))
          : allocating(bytes, () => newArray(dtype, length));
        const giveBack = manage?.(array);
        const onFree = () => {
          giveBack?.();
          unbook?.();
        };
        return new HostAllocation(dtype, length, array, { freed: false, onFree });
      } catch (error) {
        unbook?.();
        throw error;
      }
    },
  };
}
