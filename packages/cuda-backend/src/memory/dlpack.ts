// DLPack is how frameworks hand each other tensors without copying: as the address of a struct that has a deleter.

import { CclError, type DType } from '@ccl/core';
import { checkInteger, checkList, DTYPES, elementBytes, elementsIn, invalid, MAX_DIMENSIONS } from '@ccl/core/internal';
import type { Driver } from '../driver.js';
import type { Gpu } from '../gpu/gpu.js';

const [SIGNED, UNSIGNED, FLOAT, BRAIN_FLOAT, COMPLEX, BOOLEAN, E4M3_FINITE, E5M2] = [0, 1, 2, 4, 5, 6, 10, 12];
const [CUDA, CUDA_MANAGED] = [2, 13];

/** How often the tensors that have been given away are looked at, to see whether their deleters have been called. */
const RECLAIM_MS = 100;

const CODES: Record<DType, number> = {
  bool: BOOLEAN,
  i8: SIGNED,
  u8: UNSIGNED,
  i16: SIGNED,
  u16: UNSIGNED,
  i32: SIGNED,
  u32: UNSIGNED,
  i64: SIGNED,
  u64: UNSIGNED,
  f8e4m3: E4M3_FINITE,
  f8e5m2: E5M2,
  f16: FLOAT,
  bf16: BRAIN_FLOAT,
  f32: FLOAT,
  f64: FLOAT,
  c64: COMPLEX,
  c128: COMPLEX,
};

function packedStrides(shape: readonly number[]): number[] {
  return shape.map((_, axis) => elementsIn(shape.slice(axis + 1)));
}

export function checkVersioned(versioned: unknown = true): boolean {
  if (typeof versioned !== 'boolean') throw invalid('versioned', 'true or false', versioned);
  return versioned;
}

/** Checks that a tensor is one that calls can use as a buffer. */
export function readTensor({ driver, index }: Gpu, address: unknown, isVersioned: boolean) {
  const kind = isVersioned ? 'DLManagedTensorVersioned of version 1' : 'DLManagedTensor';
  const isAddress = typeof address === 'bigint' && address > 0n && address < 2n ** 64n && address % 8n === 0n;
  const tensor = isAddress ? driver.readTensor(address, isVersioned) : undefined;
  if (!tensor) throw invalid('tensor', `the address of a ${kind}, as a bigint`, address);
  const { pointer, deviceType, device, code, bits, lanes, shape, strides, isReadOnly } = tensor;
  const refuse = (problem: string) => new CclError('INVALID_ARGUMENT', `the tensor ${problem}`);
  if (deviceType !== CUDA_MANAGED && (deviceType !== CUDA || device !== index))
    throw refuse(`is on device ${device} of DLPack's type ${deviceType}, and this rank has GPU ${index}`);
  const dtype = DTYPES.find((each) => CODES[each] === code && 8 * elementBytes(each) === bits && lanes === 1);
  if (!dtype) throw refuse(`has DLPack's type ${code} with ${bits} bits and ${lanes} lanes, which is no dtype of ccl`);
  const length = elementsIn(shape.map((extent, axis) => checkInteger(`the tensor's shape[${axis}]`, extent)));
  const packed = packedStrides(shape);
  if (length > 0 && strides?.some((stride, axis) => shape[axis] > 1 && stride !== packed[axis]))
    throw refuse(`has shape [${shape.join(', ')}] and strides [${strides.join(', ')}]. Make it contiguous first.`);
  if (isReadOnly) throw refuse('is read-only, and calls may write to a buffer');
  return { pointer, dtype, length, shape };
}

/** A deleter may run on any thread and at any time, so it only leaves a mark, which is looked for here. */
const lent = new Set<{ driver: Driver; address: bigint; isVersioned: boolean; onDeleted(): void }>();

function reclaim(): void {
  for (const loan of lent) {
    if (loan.driver.reclaimTensor(loan.address, loan.isVersioned) && lent.delete(loan)) loan.onDeleted();
  }
  if (lent.size > 0) setTimeout(reclaim, RECLAIM_MS).unref();
}

/** Makes a tensor of a buffer. `handle` is kept among the GPU's holdings until the tensor's deleter is called. */
export function lendTensor(
  { driver, index: device, holdings }: Gpu,
  { pointer, dtype, length }: { pointer: bigint; dtype: DType; length: number },
  handle: bigint | object | undefined,
  givenShape: unknown,
  isVersioned: boolean,
): bigint {
  const shape = checkList('shape', givenShape ?? [length]).map((extent, axis) =>
    checkInteger(`shape[${axis}]`, extent),
  );
  checkInteger('the dimensions of shape', shape.length, 0, MAX_DIMENSIONS);
  if (elementsIn(shape) !== length)
    throw invalid('the elements of shape', `${length}, as in the buffer`, elementsIn(shape));
  const tensor = {
    pointer,
    device,
    code: CODES[dtype],
    bits: 8 * elementBytes(dtype),
    shape,
    strides: packedStrides(shape),
  };
  const address = driver.lendTensor(tensor, isVersioned);
  if (lent.size === 0) setTimeout(reclaim, RECLAIM_MS).unref();
  lent.add({ driver, address, isVersioned, onDeleted: handle === undefined ? () => {} : holdings.retain(handle) });
  return address;
}
