import { type ArrayOf, CclError, type DType, type HostBuffer, type HostDevice } from '@ccl/core';
import { BlankMemory, checkArray, checkDType, checkInteger, checkLive, elementBytes } from '@ccl/core/internal';

interface Allocation {
  freed: boolean;
  unbook(): void;
}

const unreadable = () =>
  new CclError('INVALID_ARGUMENT', 'the buffer has no values to read, since the simulator has values: false');

/** A buffer with a length and no memory. What is written to it is checked and dropped. */
class BlankBuffer<T extends DType> extends BlankMemory implements HostBuffer<T> {
  readonly byteLength: number;

  /** `buffer` is what all its views share. */
  constructor(
    readonly dtype: T,
    readonly length: number,
    readonly buffer: Allocation,
    readonly byteOffset: number,
  ) {
    super();
    this.byteLength = length * elementBytes(dtype);
  }

  get freed(): boolean {
    return this.buffer.freed;
  }

  get array(): ArrayOf<T> {
    throw unreadable();
  }

  async read(): Promise<ArrayOf<T>> {
    throw unreadable();
  }

  async write(array: ArrayOf<T>, offset = 0): Promise<void> {
    checkLive('the buffer', this);
    const length = checkInteger('the length of array', checkArray('array', array, this.dtype), 0, this.length);
    checkInteger('offset', offset, 0, this.length - length);
  }

  view(start = 0, end = this.length): this {
    checkLive('the buffer', this);
    checkInteger('start', start, 0, this.length);
    return this.slice(start, checkInteger('end', end, start, this.length) - start) as this;
  }

  slice(offset: number, length: number): BlankBuffer<T> {
    return new BlankBuffer(this.dtype, length, this.buffer, this.byteOffset + offset * elementBytes(this.dtype));
  }

  free(): void {
    if (!this.freed) this.buffer.unbook();
    this.buffer.freed = true;
  }
}

/** `book` is told of each allocation, and may throw. It returns what `free()` calls. */
export const newBlankDevice = (book: (bytes: number) => () => void): HostDevice => ({
  kind: 'host',
  alloc(dtype, length) {
    const width = elementBytes(checkDType(dtype));
    const bytes = width * checkInteger('length', length, 0, Math.floor(2 ** 49 / width));
    return new BlankBuffer(dtype, length, { freed: false, unbook: book(bytes) }, 0);
  },
});
