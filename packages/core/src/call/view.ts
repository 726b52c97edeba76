import type { Data, Device } from '../data/buffer.js';
import { bytesOf, type DType, elementBytes, newArray, TRAITS, type TypedArray } from '../data/dtype.js';
import { checkLive, HostAllocation } from '../data/host-device.js';
import { DeviceMemory, type Memory, onHost } from '../data/memory.js';
import { allocating, checkArray, classOf, dtypesOf, isTypedArray, newArrayLike } from '../data/typed-array.js';
import { CclError, invalid } from '../errors.js';
import type { Block } from '../plan/plan.js';
import { checkDType } from './scalars.js';

/** A buffer that has been checked. */
export interface View {
  /** What the caller passed, or will be given. */
  readonly data: Data;
  readonly memory: Memory;
  readonly dtype: DType;
  /** In elements. */
  readonly length: number;
}

export function viewOf(name: string, data: unknown, dtypeOption?: unknown): View {
  if (data instanceof HostAllocation || data instanceof DeviceMemory) {
    checkLive(name, data);
    if (dtypeOption !== undefined && dtypeOption !== data.dtype) {
      throw invalid('dtype', `${data.dtype}, which ${name} holds`, dtypeOption);
    }
    if (data instanceof DeviceMemory)
      return { data: data as unknown as Data, memory: data, dtype: data.dtype, length: data.length };
    checkArray(name, data.array, data.dtype);
    return { data, memory: data.array, dtype: data.dtype, length: data.length };
  }
  if (!isTypedArray(data)) throw invalid(name, "a typed array or a buffer from this rank's device", data);
  const dtype = dtypeOption === undefined ? dtypesOf(data)[0] : checkDType(dtypeOption);
  return { data, memory: data, dtype, length: checkArray(name, data, dtype) };
}

/** A view of data to reduce, for which a guess between integers and small floats would give a wrong sum. */
export function reducedViewOf(data: unknown, dtypeOption: unknown): View {
  if (dtypeOption === undefined && (classOf(data) === 'Uint8Array' || classOf(data) === 'Uint16Array')) {
    const choices = dtypesOf(data as TypedArray).join(', ');
    throw new CclError('INVALID_ARGUMENT', `dtype must be given to reduce a ${classOf(data)}: one of ${choices}`);
  }
  return viewOf('data', data, dtypeOption);
}

/** A view of the output for `input`. The reduction of a small float may also go to f32. */
export function outputViewOf(output: unknown, input: View, reduces: boolean): View {
  const view = viewOf(
    'output',
    output,
    isTypedArray(output) && dtypesOf(output).includes(input.dtype) ? input.dtype : undefined,
  );
  const mayWiden = reduces && TRAITS[input.dtype].family === 'small float';
  if (view.dtype === input.dtype || (mayWiden && view.dtype === 'f32')) return view;
  throw new CclError(
    'INVALID_ARGUMENT',
    `output must hold ${input.dtype}${mayWiden ? ' or f32' : ''}, not ${view.dtype}`,
  );
}

/** A zeroed typed array, as a view. */
export function newView(dtype: DType, length: number): View {
  const memory = allocating(length * elementBytes(dtype), () => newArray(dtype, length));
  return { data: memory, memory, dtype, length };
}

/** A zeroed buffer of the same kind as `model`. */
export function newViewLike({ data, dtype }: View, length: number, device: Device): View {
  if (!isTypedArray(data)) return viewOf('output', device.alloc(dtype, length));
  const bytes = length * elementBytes(dtype);
  const memory = allocating(bytes, () => newArrayLike(data, bytes));
  return { data: memory, memory, dtype, length };
}

export function sliceOf({ data, memory, dtype }: View, { offset, length }: Block): View {
  if (memory instanceof DeviceMemory) return { data, memory: memory.slice(offset, length), dtype, length };
  const scale = elementBytes(dtype) / memory.BYTES_PER_ELEMENT;
  return { data, memory: memory.subarray(offset * scale, (offset + length) * scale), dtype, length };
}

export function isOnHost(view: View): boolean {
  return !(view.memory instanceof DeviceMemory);
}

/** Only for a view that is on the host. */
export function bytesIn(view: View): Uint8Array {
  return bytesOf(onHost(view.memory), view.dtype, 0, view.length);
}

/** Whether a view is as usable as when it was checked. */
export function isIntact({ data, memory, length }: View): boolean {
  return (length === 0 || memory.length > 0) && (data as { freed?: boolean }).freed !== true;
}

export function overlaps({ memory: a }: View, { memory: b }: View): boolean {
  const end = Math.min(a.byteOffset + a.byteLength, b.byteOffset + b.byteLength);
  return a.buffer === b.buffer && Math.max(a.byteOffset, b.byteOffset) < end;
}

/** Whether `inner` starts at element `offset` of `outer`, given that they overlap. */
export function startsAt(inner: View, outer: View, offset: number): boolean {
  return (
    inner.dtype === outer.dtype &&
    inner.memory.byteOffset === outer.memory.byteOffset + offset * elementBytes(outer.dtype)
  );
}

/** The one way in which a call lets its buffers overlap, in words, and whether they lie so. */
export interface InPlace {
  readonly allowed: string;
  readonly holds: boolean;
}

export function outputInData(input: View, output: View, ownOffset: number): InPlace {
  return { allowed: "output this rank's block of data", holds: startsAt(output, input, ownOffset) };
}

export function dataInOutput(input: View, output: View, ownOffset: number): InPlace {
  return { allowed: "data this rank's block of output", holds: startsAt(input, output, ownOffset) };
}

/** Refuses buffers that overlap, unless they are in place. */
export function checkOverlap(input: View, output: View, inPlace?: InPlace): void {
  if (!overlaps(input, output) || inPlace?.holds) return;
  const allowed = inPlace ? `, or ${inPlace.allowed}` : '';
  throw new CclError('INVALID_ARGUMENT', `output overlaps data: they must be disjoint${allowed}`);
}
