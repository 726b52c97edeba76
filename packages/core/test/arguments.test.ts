import { run, runSettled } from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import { describe, expect, test } from 'vitest';

function detached() {
  const array = new Float32Array(4);
  structuredClone(array.buffer, { transfer: [array.buffer] });
  return array;
}

function freed(comm) {
  const buffer = comm.device.alloc('f32', 4);
  buffer.view(1, 2).free();
  return buffer;
}

const two = (program) => run(simulator({ ranks: 2 }), program);

describe('a wrong argument is refused by name, leaves the data alone, and leaves the communicator usable', () => {
  test.each([
    [
      "allReduce: data must be a typed array or a buffer from this rank's device, not an Array of length 2",
      (comm) => comm.allReduce([1, 2]),
    ],
    ['data must be a typed array', (comm) => comm.allReduce()],
    ['not a DataView', (comm, data) => comm.allReduce(new DataView(data.buffer))],
    ['not an ArrayBuffer', (comm, data) => comm.broadcast(data.buffer)],
    ['its buffer is detached', (comm) => comm.allReduce(detached())],
    ['output must own its memory', (comm) => comm.allReduce(new Float32Array(0), { output: detached() })],
    ['its buffer is resizable', (comm) => comm.allReduce(new Float32Array(new ArrayBuffer(8, { maxByteLength: 16 })))],
    ['it has been freed', (comm) => comm.allReduce(freed(comm))],
    ['root must be an integer from 0 to 1, not 2', (comm, data) => comm.broadcast(data, { root: 2 })],
    ['root must be an integer from 0 to 1, not "0"', (comm, data) => comm.reduce(data, { root: '0' })],
    [
      'op for f32 must be one of sum, prod, min, max, avg, not "mean"',
      (comm, data) => comm.allReduce(data, { op: 'mean' }),
    ],
    [
      'op for c64 must be one of sum, prod, avg, not "min"',
      (comm, data) => comm.allReduce(data, { op: 'min', dtype: 'c64' }),
    ],
    [
      'algorithm must be one of auto, direct, ring, tree, not "butterfly"',
      (comm, data) => comm.broadcast(data, { algorithm: 'butterfly' }),
    ],
    ['unknown option "opp"', (comm, data) => comm.allReduce(data, { opp: 'max' })],
    ['unknown option "stride"', (comm, data) => comm.allReduce(data, { stride: 2 })],
    ['options must be an object, not "max"', (comm, data) => comm.allReduce(data, 'max')],
    [
      'dtype must be given to reduce a Uint16Array: one of u16, f16, bf16',
      (comm) => comm.allReduce(new Uint16Array(2)),
    ],
    ['dtype must be given to reduce a Uint8Array', (comm) => comm.allReduce(Buffer.alloc(2))],
    [
      'data must be a Uint16Array, which carries dtype bf16, not a Float32Array',
      (comm, data) => comm.allReduce(data, { dtype: 'bf16' }),
    ],
    ['must be even', (comm, data) => comm.allReduce(data.subarray(1), { dtype: 'c64' })],
    ['output must hold f32, not f64', (comm, data) => comm.allReduce(data, { output: new Float64Array(4) })],
    ['the length of output must be 4', (comm, data) => comm.allReduce(data, { output: new Float32Array(5) })],
    ['disjoint, or identical', (comm, data) => comm.allReduce(data.subarray(0, 3), { output: data.subarray(1) })],
    ["data this rank's block of output", (comm, data) => comm.allGather(data.subarray(1, 3), { output: data })],
    ['output overlaps data', (comm, data) => comm.allToAll(data.subarray(0, 2), { output: data.subarray(1, 3) })],
    ['a multiple of the 2 ranks, not 3', (comm, data) => comm.reduceScatter(data.subarray(1))],
    ['stride must be an integer of 2 or more', (comm, data) => comm.allToAll(data, { count: 2, stride: 1 })],
    ['at least 5 (2 blocks of 2, 3 apart)', (comm, data) => comm.allToAll(data, { count: 2, stride: 3 })],
    ['sendCounts must be a list of 2', (comm, data) => comm.allToAllV(data, { sendCounts: [4] })],
    [
      'sendCounts[1] must be an integer of 0 or more, not -1',
      (comm, data) => comm.allToAllV(data, { sendCounts: [5, -1] }),
    ],
    ['3 (the sum of sendCounts)', (comm, data) => comm.allToAllV(data, { sendCounts: [1, 2] })],
    [
      'keep the blocks apart',
      (comm, data) => comm.allToAllV(data, { sendCounts: [2, 2], recvCounts: [2, 2], recvOffsets: [0, 1] }),
    ],
    ['whole rows of 3', (comm, data) => comm.allGatherV(data, { rowLength: 3 })],
    ['matrix must be 2 rows of 2 counts', (comm, data) => comm.allToAllVC(data, { matrix: [[2, 2]] })],
    ['label must be a string of at most 191 bytes', (comm) => comm.barrier({ label: 'é'.repeat(96) })],
    ['timeoutMs must be', (comm) => comm.barrier({ timeoutMs: NaN })],
    ['signal must be an AbortSignal', (comm) => comm.barrier({ signal: new AbortController() })],
    ['to must be a rank from 0 to 1 or null, not undefined', (comm, data) => comm.send(data, {})],
    ['tag must be a safe integer, not 1.5', (comm, data) => comm.recv(data, { from: 0, tag: 1.5 })],
    [
      'items[1] must be an object with either send or recv',
      (comm, data) => comm.batch([{ send: data, to: 0 }, { to: 0 }]),
    ],
    ['6 (shape [2, 3])', (comm, data) => comm.sendArray({ dtype: 'f32', shape: [2, 3], data }, { to: 0 })],
    ['value must be a JSON value', (comm) => comm.allGatherObject(() => {})],
    ['color must be an integer or null', (comm) => comm.split({})],
    ['each member once', (comm) => comm.subgroup([comm.rank, comm.rank])],
    ['prepare: the call must be the name of a collective', async (comm, data) => comm.prepare('allToAllV', data)],
  ])('%s', (message, call) =>
    two(async (comm) => {
      const data = Float32Array.of(1, 2, 3, 4);
      await expect(call(comm, data)).rejects.toMatchObject({
        code: 'INVALID_ARGUMENT',
        message: expect.stringContaining(message),
      });
      expect((await comm.allReduce(data)).output).toEqual(Float32Array.of(2, 4, 6, 8));
    }),
  );
});

describe('a call that repeats the last on its buffer', () => {
  test('notices each option that has changed, even in the same object', () =>
    two(async (comm) => {
      const [data, first, second] = [Int32Array.of(comm.rank + 2), new Int32Array(1), new Int32Array(1)];
      const options = { output: first, op: 'sum' };
      await comm.allReduce(data, options);
      await comm.allReduce(data, Object.assign(options, { output: second, op: 'prod' }));
      expect([first[0], second[0]]).toEqual([5, 6]);
      await comm.allReduce(data, { output: first, label: undefined });
      await expect(comm.allReduce(data, { output: first, lable: 'x' })).rejects.toThrow('unknown option');
      expect((await comm.broadcast(data, { output: first, label: undefined })).output[0]).toBe(2);
    }));

  test('notices that a buffer has been detached or freed', () =>
    two(async (comm) => {
      const [array, buffer] = [new Float32Array(4), comm.device.alloc('f32', 4)];
      const prepared = comm.prepare('allReduce', array);
      await Promise.all([comm.allReduce(array), comm.allReduce(buffer)]);
      structuredClone(array.buffer, { transfer: [array.buffer] });
      buffer.free();
      for (const call of [comm.allReduce(array), comm.allReduce(buffer), prepared.start()])
        await expect(call).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
    }));
});

test("any typed array is taken, and an allocated output is of the input's kind", () =>
  two(async (comm) => {
    for (const array of [Buffer.from([7]), Uint8ClampedArray.of(7), new Int32Array(new SharedArrayBuffer(4)).fill(7)]) {
      const { output } = await comm.allGather(array);
      expect([output.constructor, ...output]).toEqual([array.constructor, 7, 7]);
    }
  }));

test.each([
  [
    'allGatherV',
    (comm) =>
      comm.allGatherV(
        new Float32Array(comm.rank === 0 ? 0 : 300),
        comm.rank === 1 ? { output: new Float32Array(300) } : {},
      ),
  ],
  [
    'broadcastArray',
    (comm) => comm.broadcastArray({ dtype: 'f32', shape: [300], data: new Float32Array(300) }, { root: 1 }),
  ],
  [
    'recvArray',
    (comm) =>
      comm.rank === 0
        ? comm.recvArray({ from: 1 })
        : comm.sendArray({ dtype: 'f32', shape: [300], data: new Float32Array(300) }, { to: 0 }),
  ],
])('a size that %s learns is LIMIT above maxMessageBytes', async (_, program) => {
  const [{ reason }] = await runSettled(simulator({ ranks: 2, maxMessageBytes: 1199 }), program);
  expect(reason).toMatchObject({
    code: 'LIMIT',
    message: expect.stringContaining('1200 bytes, and maxMessageBytes is 1199'),
  });
});
