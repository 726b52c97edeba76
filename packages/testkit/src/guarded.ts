import type { Data, Device, DeviceBuffer, DType, TypedArray } from '@ccl/core';
import { newArray } from '@ccl/core/internal';
import { bytesOf, difference, slice } from './oracle/arrays.js';

/** Elements before and after the buffer. An odd number also takes it off every vector boundary. */
const MARGIN = 3;
/** It is a valid bool, and no dtype's zero. */
const FILLER = 1;

/** A buffer with margins, and a model of what all of it should hold. */
export class Guarded {
  private readonly model: TypedArray;
  private actual: TypedArray | DeviceBuffer | undefined;

  constructor(
    private readonly dtype: DType,
    private readonly length: number,
  ) {
    this.model = newArray(dtype, length + 2 * MARGIN);
    bytesOf(this.model).fill(FILLER);
  }

  /** Changes the model only. */
  expect(offset: number, elements: TypedArray): void {
    bytesOf(slice(this.dtype, this.model, MARGIN + offset, Infinity)).set(bytesOf(elements));
  }

  /** Makes the real buffer, as the model now is: on `device`, or as a typed array without one. */
  async realise(device: Device | undefined): Promise<void> {
    const { length } = this;
    const array = newArray(this.dtype, length + 2 * MARGIN);
    bytesOf(array).set(bytesOf(this.model));
    const buffer = device?.alloc(this.dtype, length + 2 * MARGIN);
    await buffer?.write(array);
    this.actual = buffer ?? array;
  }

  view(offset: number, length: number): Data {
    const { actual, dtype } = this;
    const start = MARGIN + offset;
    return ArrayBuffer.isView(actual)
      ? slice(dtype, actual, start, length)
      : (actual as DeviceBuffer).view(start, start + length);
  }

  /** Says how the real buffer differs from the model, and frees it. */
  async difference(anyNaN: boolean): Promise<string | undefined> {
    const found = difference(this.dtype, await take(this.actual as Data), this.model, anyNaN);
    return found && `counting from ${MARGIN} before its start, ${found}`;
  }
}

/** A buffer's contents. A device buffer is freed. */
export async function take(data: Data): Promise<TypedArray> {
  if (ArrayBuffer.isView(data)) return data as TypedArray;
  const array = await data.read();
  data.free();
  return array;
}
