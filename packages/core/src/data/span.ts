// V8 keeps a new typed array of up to 64 bytes inside its own heap. Asking for its `buffer` or its address moves it out,
// which takes longer than a whole small call. So such an array is only ever copied whole, to and from a stage.

import type { DType, TypedArray } from './dtype.js';
import type { Memory } from './memory.js';
import { ARRAY_KINDS, type ArrayKind } from './typed-array.js';

/** Memory that a call has checked. */
export interface Span {
  readonly memory: Memory;
  /** That of its memory, which is slow to ask for. An array in the heap stands for its own. */
  readonly buffer: object;
  readonly dtype: DType;
  /** As it was when it was checked. */
  readonly byteLength: number;
  /** For a typed array inside the runtime's heap, its kind. It then shares its memory with no other array. */
  readonly inHeap: ArrayKind | undefined;
}

const MOST_HEAP_BYTES = 64;

let probe: ((array: TypedArray) => boolean) | undefined;

/** JavaScript cannot tell whether an array is in the heap without moving it out. A native addon that can says so here. */
export function useHeapProbe(isInHeap: (array: TypedArray) => boolean): void {
  probe = isInHeap;
}

export function isInHeap(array: TypedArray, byteLength: number): boolean {
  return byteLength <= MOST_HEAP_BYTES && probe !== undefined && probe(array);
}

type Settable = TypedArray & { set(source: TypedArray): void };

/** Memory outside the heap that stands in for one small array at a time. */
export class Stage {
  readonly bytes: Uint8Array;
  /** By kind and size. An array is copied to one of its own class, since only that keeps every bit. */
  private readonly mirrors: (Settable | undefined)[] = new Array(ARRAY_KINDS * (MOST_HEAP_BYTES + 1)).fill(undefined);

  constructor(buffer = new ArrayBuffer(MOST_HEAP_BYTES), byteOffset = 0) {
    this.bytes = new Uint8Array(buffer, byteOffset, MOST_HEAP_BYTES);
  }

  /** Copies the span's array in. */
  load(span: Span): Uint8Array {
    this.mirrorOf(span).set(span.memory as TypedArray);
    return this.bytes;
  }

  /** Copies the stage out to the span's array. */
  store(span: Span): void {
    (span.memory as Settable).set(this.mirrorOf(span));
  }

  private mirrorOf(span: Span): Settable {
    const index = (span.inHeap as ArrayKind).code * (MOST_HEAP_BYTES + 1) + span.byteLength;
    return this.mirrors[index] ?? this.newMirror(span, index);
  }

  private newMirror({ inHeap, memory }: Span, index: number): Settable {
    const { buffer, byteOffset } = this.bytes;
    this.mirrors[index] = new (inHeap as ArrayKind).BuiltIn(
      buffer as ArrayBuffer,
      byteOffset,
      memory.length,
    ) as Settable;
    return this.mirrors[index];
  }
}

const [reading, writing] = [new Stage(), new Stage()];

/** Part of a span in host memory. It may be a copy, which the next call overwrites. */
export function readBytes(span: Span, byteOffset: number, byteLength: number): Uint8Array {
  if (span.inHeap) return reading.load(span).subarray(byteOffset, byteOffset + byteLength);
  return new Uint8Array(span.buffer as ArrayBuffer, span.memory.byteOffset + byteOffset, byteLength);
}

/** Writes into a span in host memory. */
export function writeBytes(span: Span, byteOffset: number, bytes: Uint8Array): void {
  if (span.inHeap) {
    writing.load(span).set(bytes, byteOffset);
    writing.store(span);
  } else readBytes(span, byteOffset, bytes.length).set(bytes);
}

/** The buffer of a span in host memory. An array in the heap is moved out for it. */
export const bufferOf = ({ memory, buffer, inHeap }: Span) => (inHeap ? memory.buffer : buffer) as ArrayBufferLike;

export const spanOfBytes = (memory: TypedArray): Span => ({
  memory,
  buffer: memory.buffer,
  dtype: 'u8',
  byteLength: memory.byteLength,
  inHeap: undefined,
});

/** Whether its memory is still there. Transferring a buffer takes it away, as does growing a WebAssembly memory. */
export const isAttached = ({ memory, byteLength }: Span): boolean => byteLength === 0 || memory.length > 0;
