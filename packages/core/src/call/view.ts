import type { Data, Device } from '../data/buffer.js';
import { bytesOf, type DType, elementBytes, newArray, type TypedArray, traitsOf } from '../data/dtype.js';
import { checkLive, HostAllocation } from '../data/host-device.js';
import { DeviceMemory, type Memory, onHost } from '../data/memory.js';
import { isAttached, isInHeap, type Span } from '../data/span.js';
import {
  type ArrayKind,
  allocating,
  checkCarries,
  checkElements,
  checkStaysPut,
  isTypedArray,
  kindOf,
  newArrayLike,
} from '../data/typed-array.js';
import { CclError, invalid } from '../errors.js';
import type { Block } from '../plan/plan.js';

/** A buffer that has been checked. */
export interface View extends Span {
  /** What the caller passed, or will be given. */
  readonly data: Data;
  /** In elements. */
  readonly length: number;
}

function viewOn(data: Data, memory: Memory, dtype: DType, length: number, inHeap?: ArrayKind): View {
  const buffer = inHeap ? memory : memory.buffer;
  return { data, memory, buffer, dtype, length, byteLength: length * elementBytes(dtype), inHeap };
}

/** Data to reduce must not be a guess between integers and small floats, which would give a wrong sum. */
export function viewOf(name: string, data: unknown, dtypeOption?: unknown, isReduced = false): View {
  const kind = kindOf(data);
  if (kind === undefined) return viewOfBuffer(name, data, dtypeOption);
  if (dtypeOption === undefined) {
    if (isReduced && kind.isAmbiguous) throw ambiguous(kind);
  } else if (dtypeOption !== kind.dtype) return viewOfCarrier(name, data, kind, dtypeOption);
  return viewOfArray(name, data as TypedArray, kind);
}

function ambiguous({ name, dtypes }: ArrayKind): CclError {
  return new CclError('INVALID_ARGUMENT', `dtype must be given to reduce a ${name}: one of ${dtypes.join(', ')}`);
}

function viewOfArray(name: string, array: TypedArray, kind: ArrayKind): View {
  // V8 reads `length` in place, and calls out for `byteLength`.
  const { length } = array;
  const byteLength = length * kind.bytes;
  const inHeap = isInHeap(array, byteLength) ? kind : undefined;
  const buffer = inHeap === undefined ? checkStaysPut(name, array, byteLength) : array;
  return { data: array, memory: array, buffer, dtype: kind.dtype, length, byteLength, inHeap };
}

/** For an array that is said to hold another dtype than its own. */
function viewOfCarrier(name: string, array: unknown, kind: ArrayKind, given: unknown): View {
  checkCarries(name, array, given);
  const dtype = given as DType;
  const { buffer, byteLength, inHeap } = viewOfArray(name, array, kind);
  const length = checkElements(name, array, byteLength, dtype);
  return { data: array, memory: array, buffer, dtype, length, byteLength, inHeap };
}

function viewOfBuffer(name: string, data: unknown, dtypeOption: unknown): View {
  if (!(data instanceof HostAllocation || data instanceof DeviceMemory))
    throw invalid(name, "a typed array or a buffer from this rank's device", data);
  checkLive(name, data);
  if (dtypeOption !== undefined && dtypeOption !== data.dtype) {
    throw invalid('dtype', `${data.dtype}, which ${name} holds`, dtypeOption);
  }
  if (data instanceof DeviceMemory) return viewOn(data as unknown as Data, data, data.dtype, data.length);
  checkStaysPut(name, data.array);
  return viewOn(data, data.array, data.dtype, data.length);
}

/** A view of the output for `input`. The reduction of a small float may also go to f32. */
export function outputViewOf(output: unknown, input: View, reduces: boolean): View {
  if (output === input.data) return input;
  const kind = kindOf(output);
  if (kind !== undefined && kind.dtype === input.dtype) return viewOfArray('output', output as TypedArray, kind);
  return otherOutputViewOf(output, input, reduces);
}

function otherOutputViewOf(output: unknown, input: View, reduces: boolean): View {
  if (kindOf(output)?.dtypes.includes(input.dtype)) return viewOf('output', output, input.dtype);
  const view = viewOf('output', output);
  const mayWiden = reduces && traitsOf(input.dtype).family === 'small float';
  if (view.dtype === input.dtype || (mayWiden && view.dtype === 'f32')) return view;
  throw new CclError(
    'INVALID_ARGUMENT',
    `output must hold ${input.dtype}${mayWiden ? ' or f32' : ''}, not ${view.dtype}`,
  );
}

/** A zeroed typed array, as a view. */
export function newView(dtype: DType, length: number): View {
  const bytes = length * elementBytes(dtype);
  const memory = allocating(bytes, () => newArray(dtype, length));
  return viewOn(memory, memory, dtype, length, isInHeap(memory, bytes) ? kindOf(memory) : undefined);
}

/** A zeroed buffer of the same kind as `model`. */
export function newViewLike({ data, dtype }: View, length: number, device: Device): View {
  if (!isTypedArray(data)) return viewOf('output', device.alloc(dtype, length));
  const bytes = length * elementBytes(dtype);
  const memory = allocating(bytes, () => newArrayLike(data, bytes));
  return viewOn(memory, memory, dtype, length, isInHeap(memory, bytes) ? kindOf(memory) : undefined);
}

/** The same view, for keeping beyond one call. The program may make other views of its array meanwhile. */
export const lasting = ({ data, memory, dtype, length }: View): View => viewOn(data, memory, dtype, length);

/** A slice of a buffer that has lost its memory has none either. */
export function sliceOf(view: View, { offset, length }: Block): View {
  const { data, memory, dtype } = view;
  if (memory instanceof DeviceMemory) return viewOn(data, memory.slice(offset, length), dtype, length);
  const scale = elementBytes(dtype) / memory.BYTES_PER_ELEMENT;
  const part = isAttached(view) ? memory.subarray(offset * scale, (offset + length) * scale) : memory;
  return viewOn(data, part, dtype, length);
}

export function isOnHost({ memory }: View): boolean {
  return ArrayBuffer.isView(memory);
}

/** Only for a view that is on the host. */
export function bytesIn(view: View): Uint8Array {
  return bytesOf(onHost(view.memory), view.dtype, 0, view.length);
}

/** Whether a view is as usable as when it was checked. */
export function isIntact(view: View): boolean {
  return isAttached(view) && (view.data as { freed?: boolean }).freed !== true;
}

export function overlaps(first: View, second: View): boolean {
  if (first.buffer !== second.buffer) return false;
  const a = first.memory.byteOffset;
  const b = second.memory.byteOffset;
  return Math.max(a, b) < Math.min(a + first.byteLength, b + second.byteLength);
}

/** Whether a view is one of the allocation that `whole` covers. */
export function liesIn(view: View, whole: Memory): boolean {
  if (view.buffer !== whole.buffer) return false;
  const offset = view.memory.byteOffset - whole.byteOffset;
  return offset >= 0 && offset < whole.byteLength;
}

/** Whether `inner` starts at element `offset` of `outer`, given that they overlap. */
export function startsAt(inner: View, outer: View, offset: number): boolean {
  return (
    inner.dtype === outer.dtype &&
    inner.memory.byteOffset === outer.memory.byteOffset + offset * elementBytes(outer.dtype)
  );
}

/** The one way in which a call lets its buffers overlap, as an error words it. */
export type InPlace = 'identical' | "output this rank's block of data" | "data this rank's block of output";

export const OUTPUT_IN_DATA: InPlace = "output this rank's block of data";
export const DATA_IN_OUTPUT: InPlace = "data this rank's block of output";

/** Refuses buffers that overlap, unless they are in place. `ownOffset` is where this rank's block starts. */
export function checkOverlap(input: View, output: View, inPlace?: InPlace, ownOffset = 0): void {
  if (!overlaps(input, output)) return;
  if (inPlace && (inPlace === OUTPUT_IN_DATA ? startsAt(output, input, ownOffset) : startsAt(input, output, ownOffset)))
    return;
  const allowed = inPlace ? `, or ${inPlace}` : '';
  throw new CclError('INVALID_ARGUMENT', `output overlaps data: they must be disjoint${allowed}`);
}
