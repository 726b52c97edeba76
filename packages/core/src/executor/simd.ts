/// <reference path="./wasm.d.ts" />

import code from '../../build/kernels.wasm';
import { type DType, dtypeCode, elementBytes } from '../data/dtype.js';
import { opCode, type ReduceOp } from '../data/reduction.js';
import { fillWith } from '../runtime.js';
import { type Kernels, Place } from './kernels.js';
import { LOOPS } from './loops.js';

/** What `assembly/kernels.ts` exports. It takes addresses, and the codes of dtypes and ops. */
interface Exported {
  apply(dtype: number, op: number, a: number, b: number, to: number, bytes: number): void;
  widen(dtype: number, from: number, to: number, count: number): void;
  narrow(dtype: number, from: number, to: number, count: number): void;
  divide(dtype: number, from: number, to: number, bytes: number, ranks: number): void;
  copy(from: number, to: number, bytes: number): void;
}

const TEMPORARY_BYTES = 32 * 1024;
/** Enough to combine the values of 8,192 ranks. */
const TEMPORARIES = 16;
/** The room that the kernels need to themselves. A loop may read a little past the last temporary. */
export const SIMD_ROOM_BYTES = TEMPORARIES * TEMPORARY_BYTES + 128;
export const WASM_PAGE_BYTES = 65_536;

/** Up to here, a loop over bytes is quicker than making a second array to copy from. */
const LOOPED_BYTES = 32;
/** From here, a call into the runtime pays, for arrays that are aligned alike and for those that are not. */
const [LONG_BYTES, LONG_SKEWED_BYTES] = [2048, 256];

let compiled: WebAssembly.Module | undefined;

/** The kernels in WebAssembly SIMD. They reach only their own memory, so other tiles pass through temporaries. */
export class SimdKernels implements Kernels {
  readonly mostBytes = TEMPORARY_BYTES;
  private readonly buffer: ArrayBufferLike;
  private readonly bytes: Uint8Array;
  private readonly temporaries: readonly Place[];
  private readonly exported: Exported;

  /** `memory` is shared, and never grows. {@link SIMD_ROOM_BYTES} of it, from `room`, are for this thread alone. */
  constructor(memory: WebAssembly.Memory, room: number) {
    const { buffer } = memory;
    compiled ??= new WebAssembly.Module(code);
    this.exported = new WebAssembly.Instance(compiled, { env: { memory } }).exports as unknown as Exported;
    this.buffer = buffer;
    this.bytes = new Uint8Array(buffer);
    this.temporaries = Array.from(
      { length: TEMPORARIES },
      (_, index) => new Place(buffer, room + index * TEMPORARY_BYTES),
    );
  }

  reaches({ buffer }: Place): boolean {
    return buffer === this.buffer;
  }

  temporary(index: number): Place {
    return this.temporaries[index];
  }

  copy(from: Place, to: Place, bytes: number): void {
    const isInward = to.buffer === this.buffer;
    if (from.buffer === this.buffer) {
      if (isInward) this.exported.copy(from.at, to.at, bytes);
      else this.copyOut(from.at, to, bytes);
    } else if (isInward) this.copyIn(from, to.at, bytes);
    else LOOPS.copy(from, to, bytes);
  }

  widen(dtype: DType, _: DType, from: Place, to: Place, count: number): void {
    this.exported.widen(dtypeCode(dtype), from.at, to.at, count);
  }

  apply(dtype: DType, op: ReduceOp, a: Place, b: Place, to: Place, count: number): void {
    this.exported.apply(dtypeCode(dtype), opCode(op), a.at, b.at, to.at, count * elementBytes(dtype));
  }

  divide(dtype: DType, ranks: number, from: Place, to: Place, count: number): void {
    this.exported.divide(dtypeCode(dtype), from.at, to.at, count * elementBytes(dtype), ranks);
  }

  narrow(dtype: DType, _: DType, from: Place, to: Place, count: number): void {
    this.exported.narrow(dtypeCode(dtype), from.at, to.at, count);
  }

  // Where either array is shared, V8's `set` copies a word at a time, and a byte at a time unless both are aligned alike.
  // So a long copy is left to `fillWith`, or else is realigned on its way.

  private copyIn(from: Place, to: number, bytes: number): void {
    const source = new Uint8Array(from.buffer, from.at, bytes);
    const isSkewed = ((from.at ^ to) & 7) !== 0;
    if (bytes < (isSkewed ? LONG_SKEWED_BYTES : LONG_BYTES)) this.bytes.set(source, to);
    else if (fillWith) fillWith.call(this.bytes, source, to, to + bytes);
    else if (isSkewed) this.realign(from, new Place(this.buffer, to), bytes, from.at);
    else this.bytes.set(source, to);
  }

  private copyOut(from: number, to: Place, bytes: number): void {
    const target = new Uint8Array(to.buffer, to.at, bytes);
    if (bytes <= LOOPED_BYTES) {
      for (let index = 0; index < bytes; index++) target[index] = this.bytes[from + index];
      return;
    }
    const source = new Uint8Array(this.buffer, from, bytes);
    const isSkewed = ((from ^ to.at) & 7) !== 0;
    if (bytes < (isSkewed ? LONG_SKEWED_BYTES : LONG_BYTES)) target.set(source);
    else if (fillWith) fillWith.call(target, source, 0, bytes);
    else if (isSkewed) this.realign(new Place(this.buffer, from), to, bytes, to.at);
    else target.set(source);
  }

  /** Copies by way of the last temporary, in which the bytes are aligned as they are at `outside`. */
  private realign(from: Place, to: Place, bytes: number, outside: number): void {
    const between = this.temporaries[TEMPORARIES - 1].plus(outside & 7);
    for (let done = 0; done < bytes; done += TEMPORARY_BYTES) {
      const piece = Math.min(TEMPORARY_BYTES, bytes - done);
      this.copy(from.plus(done), between, piece);
      this.copy(between, to.plus(done), piece);
    }
  }
}

let own: Kernels | undefined;

/**
 * Kernels for an executor that has no WebAssembly memory. They are the plain loops where the runtime cannot make one,
 * as under `--jitless` or a limit on address space.
 */
export function fastestKernels(): Kernels {
  const pages = Math.ceil(SIMD_ROOM_BYTES / WASM_PAGE_BYTES);
  try {
    own ??= new SimdKernels(new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true }), 0);
  } catch {
    own = LOOPS;
  }
  return own;
}
