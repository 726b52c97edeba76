// A framework's streams, pinned arrays and tensors. A paused stream stands for a long kernel of the framework's.

import { run, runSettled } from '@ccl/core';
import { describe, expect, test, vi } from 'vitest';
import { asProcesses, failure, filled, inOneProcess, valuesIn } from './support.js';

const MIB = 2 ** 20;

describe.each([
  ['in one process', () => inOneProcess([0, 1], { schedule: [3, 0, 9] })],
  ['between processes', () => asProcesses(2, () => ({ schedule: [3, 0, 9] }))],
  ['between hosts', () => asProcesses(2, undefined, { transport: 'tcp' })],
])('%s', (place, make) => {
  /** Gives the program its rank's runtime and a stream of its own, and checks that nothing else is left. */
  async function withStream(program, runner = run) {
    const { backend, drivers, remains } = make();
    const results = await runner(backend, (comm) => {
      const driver = drivers[comm.rank] ?? drivers[0];
      return program(comm, driver, driver.createStream(comm.device.index));
    });
    await vi.waitFor(() => expect(remains()).toEqual(['stream', 'stream']), { timeout: 10_000 });
    return results;
  }

  test("a call waits for its stream's earlier work, not for later work, and holds up no other call", () =>
    withStream(async (comm, driver, stream) => {
      const [held, other] = [await filled(comm, MIB, 0), await filled(comm, MIB, 5)];
      driver.pause(stream);
      driver.fill(comm.device.index, stream, held.pointer, 1, 4 * MIB);
      let isDone = false;
      const call = comm.allReduce(held, { stream }).then(() => {
        isDone = true;
      });
      await comm.allReduce(other);
      await comm.allReduce(Int32Array.of(1));
      expect([await valuesIn(other), isDone]).toEqual([[10], false]);
      driver.resume(stream);
      driver.pause(stream);
      await call;
      expect(await valuesIn(held)).toEqual([2 * 0x01010101]);
      driver.resume(stream);
    }));

  test("with settle: 'enqueued', the stream's later work sees the result", () =>
    withStream(async (comm, driver, stream) => {
      const { index } = comm.device;
      const [data, copy] = [await filled(comm, MIB, 1), await filled(comm, MIB, 0)];
      // Between hosts the data has to leave the GPU before the receiver's kernel can be enqueued.
      const isHeld = place !== 'between hosts';
      if (isHeld) driver.pause(stream);
      for (let round = 0; round < 3; round++) await comm.allReduce(data, { stream, settle: 'enqueued' });
      driver.launch(index, stream, { sources: [data.pointer], targets: [copy.pointer], bytes: [4 * MIB] }, 0n);
      if (isHeld) driver.resume(stream);
      await comm.barrier({ stream });
      expect(await valuesIn(copy)).toEqual([8]);
    }));

  test('reading, freeing and closing all wait for a call that has resolved early', () =>
    withStream(async (comm, _, stream) => {
      const [data, output] = [await filled(comm, MIB, 1), comm.device.alloc('i32', MIB)];
      await comm.allReduce(data, { output, stream, settle: 'enqueued' });
      data.free();
      expect(await valuesIn(output)).toEqual([2]);
      await comm.allReduce(output, { stream, settle: 'enqueued' });
    }));

  test('a call on a stream that never moves times out, and does not touch its buffer afterwards', async () => {
    const outcomes = await withStream(async (comm, driver, stream) => {
      const data = await filled(comm, MIB, 1);
      if (comm.rank === 0) driver.pause(stream);
      const error = await comm.allReduce(data, { stream, timeoutMs: 300 }).catch((reason) => reason);
      await data.write(new Int32Array(MIB).fill(7));
      if (comm.rank === 0) driver.resume(stream);
      const next = await comm.shrink();
      await next.allReduce(await filled(next, 1, 1));
      return [error.code, await valuesIn(data)];
    });
    expect(outcomes).toEqual(new Array(2).fill(['TIMEOUT', [7]]));
  });

  test.skipIf(place === 'between hosts')('a failure after a call has resolved is reported by a later one', async () => {
    const outcomes = await withStream(async (comm, driver, stream) => {
      const data = await filled(comm, 8, 1);
      driver.pause(stream);
      await comm.allReduce(data, { stream, settle: 'enqueued', timeoutMs: 300 });
      await comm.barrier().finally(() => driver.resume(stream));
    }, runSettled);
    for (const { reason } of outcomes) expect(reason).toMatchObject(failure('TIMEOUT', 'enqueued work of .*allReduce'));
  });

  test('a pinned array needs no staging, and is an ordinary one afterwards', async () => {
    const arrays = await withStream(async (comm, driver) => {
      const array = comm.device.allocPinned('i32', MIB).fill(comm.rank + 1);
      await comm.allReduce(array);
      if (place === 'in one process') expect(driver.live()).not.toContain('pinned memory');
      const buffer = comm.device.alloc('i32', MIB);
      await buffer.write(array);
      await buffer.read(array.fill(0));
      if (place !== 'between hosts') expect(driver.live()).not.toContain('pinned memory');
      if (comm.rank === 0) comm.device.freePinned(array);
      await comm.allReduce(array);
      return array;
    });
    expect(arrays.map((array) => [...new Set(array)])).toEqual([[6], [6]]);
  });
});

test("settle needs a stream, and is 'enqueued' or left out", () =>
  run(inOneProcess([0]).backend, async (comm) => {
    await expect(comm.barrier({ settle: 'enqueued' })).rejects.toMatchObject(
      failure('INVALID_ARGUMENT', 'needs a stream'),
    );
    await expect(comm.barrier({ settle: 'done', stream: 1n })).rejects.toMatchObject(
      failure('INVALID_ARGUMENT', 'settle'),
    );
  }));
