import { CclError, type DType } from '@ccl/core';
import { DeviceMemory, type Fault, type Form, type Memory, type Work } from '@ccl/core/backend';
import { accumulatorOf, dtypeCode, elementBytes, invalid, opCode, type Program } from '@ccl/core/internal';
import { copyOf, deviceError, type Launch, MAX_OPERANDS } from './driver.js';
import type { Extent, Flight } from './gpu/flight.js';
import type { Gpu } from './gpu/gpu.js';
import { extentAt } from './memory/allocation.js';
import { GpuBuffer } from './memory/buffer.js';
import type { Pins } from './memory/pinned.js';

/** A place in a caller's buffer: on a GPU, in a pinned array, which has no `gpu`, or in an ordinary one. */
export type Place = { readonly gpu: Gpu | undefined; readonly pointer: bigint } | { readonly bytes: Uint8Array };

/** A plan, lowered, and its buffers. */
export interface Task {
  readonly work: Work;
  readonly program: Program;
  readonly input: Memory;
  readonly output: Memory;
}

/** Refuses device memory that is not on one of `gpus`. */
export function checkMemory(memory: Memory, gpus: readonly Gpu[]): void {
  if (memory instanceof DeviceMemory && !(memory instanceof GpuBuffer && gpus.includes(memory.allocation.gpu))) {
    throw invalid('data', "a typed array or a buffer from this rank's device", memory);
  }
}

export function placeIn(memory: Memory, pins: Pins, offset: number, bytes: number): Place {
  if (memory instanceof DeviceMemory) {
    const { allocation, pointer } = memory as GpuBuffer;
    if (allocation.gone) throw new CclError('DEVICE', 'a buffer was freed while a window exposed it');
    return { gpu: allocation.gpu, pointer: pointer + BigInt(offset) };
  }
  const pinned = pins.pointerOf(memory);
  if (pinned !== undefined) return { gpu: undefined, pointer: pinned + BigInt(offset) };
  return { bytes: new Uint8Array(memory.buffer, memory.byteOffset + offset, bytes) };
}

/** What a task's kernels touch of its buffers. Ordinary arrays are left out, since only the host touches those. */
export function extentsOf({ program, input, output }: Task, pins: Pins): Extent[] {
  const writes = program.lanes.some(({ steps }) => steps.some(({ to }) => to.some(({ kind }) => kind === 'output')));
  return [input, output].flatMap((memory, index) => {
    const pointer = memory instanceof GpuBuffer ? memory.pointer : pins.pointerOf(memory);
    return pointer === undefined ? [] : extentAt(pointer, memory.byteLength, writes && index === 1);
  });
}

/** Keeps a task's pinned arrays so for as long as a flight may use them. */
export function keepPinned({ input, output }: Task, pins: Pins, flight: Flight): void {
  for (const memory of [input, output]) if (!(memory instanceof DeviceMemory)) flight.over.then(pins.retain(memory));
}

export function faultOf(error: unknown): Fault {
  const { code, message } = deviceError(error);
  return { code, message };
}

/** What a step's operands hold. */
export interface Typing {
  readonly computes: boolean;
  readonly from: readonly { readonly holds: Form }[];
  readonly gives: { readonly holds: Form; readonly dtype: DType };
}

/** What carries out one step, unless it has nothing to do. Its kernel must be able to reach every pointer. */
export function launchOf(
  { dtype, op, route }: Work,
  { computes, from, gives }: Typing,
  sources: bigint[],
  all: bigint[],
  count: number,
): Launch | undefined {
  if (op && computes) {
    const divisor = op === 'avg' && gives.holds === 'result' ? route.members.length : 0;
    const isPartial = from.map(({ holds }) => holds === 'partial');
    const narrows = gives.dtype !== accumulatorOf(dtype, op);
    return { dtype: dtypeCode(dtype), op: opCode(op), count, divisor, narrows, sources, isPartial, targets: all };
  }
  const bytes = count * elementBytes(gives.dtype);
  const targets = all.filter((target) => target !== sources[0]);
  if (targets.length <= 1) return targets.length === 0 ? undefined : copyOf(targets[0], sources[0], bytes);
  // A copy to many places reads its source once if it is a combination of one, in the widest words that fit.
  const bits = targets.reduce((union, target) => union | target, sources[0] | BigInt(bytes) | 8n);
  const width = Number(bits & -bits);
  const words = { dtype: dtypeCode(`u${8 * width}` as DType), op: opCode('or'), count: bytes / width };
  return { ...words, divisor: 0, narrows: false, sources, isPartial: [false], targets };
}

/** The same work, for launches that do not depend on each other, with all plain copies in one. */
export function merged(launches: readonly Launch[]): Launch[] {
  const copies = launches.filter((launch) => 'bytes' in launch);
  if (copies.length < 2) return [...launches];
  const all = {
    sources: copies.flatMap(({ sources }) => sources),
    targets: copies.flatMap(({ targets }) => targets),
    bytes: copies.flatMap(({ bytes }) => bytes),
  };
  return [all, ...launches.filter((launch) => !('bytes' in launch))];
}

/** One step may have every rank as a source and as a target. */
export function checkRankCount(ranks: number): void {
  if (ranks > MAX_OPERANDS) throw new CclError('LIMIT', `cuda() takes at most ${MAX_OPERANDS} ranks, not ${ranks}`);
}
