// The structs are laid out here by hand, after dlpack.h 1.x, as another addon would have them.

import { run } from '@ccl/core';
import { expect, test, vi } from 'vitest';
import { failure, filled, inOneProcess, valuesIn } from './support.js';

const LAYOUTS = {
  true: { tensor: 32, deleter: 16, bytes: 80 },
  false: { tensor: 0, deleter: 56, bytes: 64 },
};
const TENSOR = {
  data: 0,
  deviceType: 8,
  device: 12,
  ndim: 16,
  code: 20,
  bits: 21,
  lanes: 22,
  shape: 24,
  strides: 32,
  offset: 40,
};
const kept = [];

function foreignTensor(
  driver,
  versioned,
  { pointer, shape, strides, offset = 0, deviceType = 2, bits = 32, flags = 0n },
) {
  const bytes = Buffer.from(kept[kept.push(new ArrayBuffer(256)) - 1]);
  const address = driver.addressOf(bytes.buffer);
  const { tensor, deleter } = LAYOUTS[versioned];
  if (versioned) bytes.writeUInt32LE(1, 0);
  if (versioned) bytes.writeBigUInt64LE(flags, 24);
  bytes.writeBigUInt64LE(driver.deleter(), deleter);
  bytes.writeBigUInt64LE(pointer, tensor + TENSOR.data);
  bytes.writeInt32LE(deviceType, tensor + TENSOR.deviceType);
  bytes.writeInt32LE(shape.length, tensor + TENSOR.ndim);
  bytes.set([0, bits, 1, 0], tensor + TENSOR.code);
  bytes.writeBigUInt64LE(address + 128n, tensor + TENSOR.shape);
  bytes.writeBigUInt64LE(strides ? address + 192n : 0n, tensor + TENSOR.strides);
  bytes.writeBigUInt64LE(BigInt(offset), tensor + TENSOR.offset);
  new BigInt64Array(bytes.buffer, 128).set(shape.map(BigInt));
  new BigInt64Array(bytes.buffer, 192).set(strides?.map(BigInt) ?? []);
  return address;
}

test.each([true, false])(
  'a tensor comes in, and its deleter is called once it is freed (versioned: %s)',
  async (versioned) => {
    const { backend, drivers } = inOneProcess([0, 0]);
    await run(backend, async (comm) => {
      const [driver] = drivers;
      const { pointer } = await filled(comm, 8, comm.rank + 1);
      const tensor = foreignTensor(driver, versioned, { pointer, shape: [2, 3], strides: [3, 1], offset: 8 });
      const buffer = comm.device.fromDLPack(tensor, { versioned });
      expect(buffer).toMatchObject({ dtype: 'i32', length: 6, shape: [2, 3], pointer: pointer + 8n });
      const call = comm.allReduce(buffer, { output: new Int32Array(6) });
      buffer.free();
      expect(driver.deleted()).not.toContain(tensor);
      expect((await call).output).toEqual(new Int32Array(6).fill(3));
      await vi.waitFor(() => expect(driver.deleted().filter((each) => each === tensor)).toHaveLength(1));
    });
  },
);

test.each([
  [{ shape: [2, 3], strides: [1, 2] }, 'contiguous'],
  [{ shape: [2], deviceType: 1 }, 'this rank has GPU 0'],
  [{ shape: [2], bits: 4 }, 'no dtype of ccl'],
  [{ shape: [2], flags: 1n }, 'read-only'],
  [{ shape: [2000] }, "8000 bytes of GPU 0's memory"],
])('tensor %# is refused, and stays with its owner', async (fields, text) => {
  const { backend, drivers } = inOneProcess([0]);
  const [tensor] = await run(backend, (comm) => {
    const made = foreignTensor(drivers[0], true, { pointer: comm.device.alloc('i32', 8).pointer, ...fields });
    expect(() => comm.device.fromDLPack(made)).toThrow(expect.objectContaining(failure('INVALID_ARGUMENT', text)));
    return made;
  });
  expect(drivers[0].deleted()).not.toContain(tensor);
});

test.each([true, false])(
  'a tensor goes out, and its memory lasts until its deleter is called (versioned: %s)',
  async (versioned) => {
    const { backend, drivers, remains } = inOneProcess([0]);
    const [{ address, pointer }] = await run(backend, async (comm) => {
      const buffer = await filled(comm, 6, 9);
      const back = comm.device.fromDLPack(buffer.toDLPack({ versioned }), { versioned });
      expect(await valuesIn(back)).toEqual([9]);
      return { address: buffer.toDLPack({ versioned, shape: [3, 2] }), pointer: buffer.pointer };
    });
    const [driver, { tensor, deleter, bytes }] = [drivers[0], LAYOUTS[versioned]];
    const struct = driver.peek(address, bytes);
    const listAt = (field) =>
      [0, 8].map((at) => driver.peek(struct.readBigUInt64LE(tensor + field), 16).readBigInt64LE(at));
    expect(struct.readBigUInt64LE(tensor + TENSOR.data)).toBe(pointer);
    expect([...struct.subarray(tensor + TENSOR.deviceType, tensor + TENSOR.shape)]).toEqual([
      2, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 32, 1, 0,
    ]);
    expect([listAt(TENSOR.shape), listAt(TENSOR.strides)]).toEqual([
      [3n, 2n],
      [2n, 1n],
    ]);
    expect(remains()).toEqual(['device memory']);
    driver.invoke(struct.readBigUInt64LE(deleter), address);
    await vi.waitFor(() => expect(remains()).toEqual([]), { timeout: 10_000 });
  },
);
