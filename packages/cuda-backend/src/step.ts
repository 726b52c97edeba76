import { CclError, type DType } from '@ccl/core';
import { DeviceMemory, type Fault, type Form, type Memory, type Work } from '@ccl/core/backend';
import { accumulatorOf, DTYPES, elementBytes, invalid, REDUCE_OPS } from '@ccl/core/internal';
import { deviceError, MAX_OPERANDS } from './driver.js';
import type { Gpu } from './gpu.js';
import { GpuBuffer } from './memory.js';

/** A place in a caller's buffer: on a GPU, or in a typed array. */
export type Place = { readonly gpu: Gpu; readonly pointer: bigint } | { readonly bytes: Uint8Array };

/** Refuses device memory that is not on one of `gpus`. */
export function checkMemory(memory: Memory, gpus: readonly Gpu[]): void {
  if (memory instanceof DeviceMemory && !(memory instanceof GpuBuffer && gpus.includes(memory.allocation.gpu))) {
    throw invalid('data', "a typed array or a buffer from this rank's device", memory);
  }
}

export function placeIn(memory: Memory, offset: number, bytes: number): Place {
  if (!(memory instanceof DeviceMemory))
    return { bytes: new Uint8Array(memory.buffer, memory.byteOffset + offset, bytes) };
  const { allocation, pointer } = memory as GpuBuffer;
  if (allocation.gone) throw new CclError('DEVICE', 'a buffer was freed while a window exposed it');
  return { gpu: allocation.gpu, pointer: pointer + BigInt(offset) };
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

/** Puts one step on a GPU's stream. Its kernels must be able to reach every pointer. */
export function enqueueStep(
  gpu: Gpu,
  work: Work,
  typing: Typing,
  sources: bigint[],
  all: bigint[],
  count: number,
): void {
  const { driver, index, stream } = gpu;
  const { dtype, op } = work;
  const { computes, from, gives } = typing;
  if (op && computes) {
    const divisor = op === 'avg' && gives.holds === 'result' ? work.route.members.length : 0;
    const [isPartial, narrows] = [
      from.map(({ holds }) => holds === 'partial'),
      gives.dtype !== accumulatorOf(dtype, op),
    ];
    driver.combine(index, stream, {
      dtype: DTYPES.indexOf(dtype),
      op: REDUCE_OPS.indexOf(op),
      count,
      divisor,
      narrows,
      sources,
      isPartial,
      targets: all,
    });
    return;
  }
  const bytes = count * elementBytes(gives.dtype);
  const targets = all.filter((target) => target !== sources[0]);
  if (targets.length === 1) driver.copy(index, stream, targets[0], sources[0], bytes);
  if (targets.length <= 1) return;
  // A copy to many places reads its source once if it is a combination of one, in the widest words that fit.
  const bits = targets.reduce((union, target) => union | target, sources[0] | BigInt(bytes) | 8n);
  const width = Number(bits & -bits);
  const words = { dtype: DTYPES.indexOf(`u${8 * width}` as DType), op: REDUCE_OPS.indexOf('or'), count: bytes / width };
  driver.combine(index, stream, { ...words, divisor: 0, narrows: false, sources, isPartial: [false], targets });
}

/** One step may have every rank as a source and as a target. */
export function checkRankCount(ranks: number): void {
  if (ranks > MAX_OPERANDS) throw new CclError('LIMIT', `cuda() takes at most ${MAX_OPERANDS} ranks, not ${ranks}`);
}
