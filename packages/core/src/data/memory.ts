import { invalid } from '../errors.js';
import type { DType, TypedArray } from './dtype.js';

/** The base of a device buffer that JavaScript cannot read. It tells core where it lies, as a typed array would. */
export abstract class DeviceMemory {
  abstract readonly dtype: DType;
  abstract readonly length: number;
  /** Its address space. */
  abstract readonly buffer: object;
  abstract readonly byteOffset: number;
  abstract readonly byteLength: number;
  abstract readonly freed: boolean;
  /** Part of it, for a call that is already pending, so it works even after `free()`. */
  abstract slice(offset: number, length: number): DeviceMemory;
}

/** What a plan works on. */
export type Memory = TypedArray | DeviceMemory;

/** For executors that have no device. */
export function onHost(memory: Memory): TypedArray {
  if (!ArrayBuffer.isView(memory)) throw invalid('data', "a typed array or a buffer from this rank's device", memory);
  return memory;
}
