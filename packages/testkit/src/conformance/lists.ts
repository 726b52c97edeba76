import { type Communicator, encode, type TypedArray } from '@ccl/core';
import { take } from '../guarded.js';
import { difference } from '../oracle/arrays.js';
import { type Case, expectEqual, expectError, onEveryRank } from './case.js';

/** Empty and tiny buffers, enough small ones to fill more than a bucket, and one that is too large to be packed. */
const LENGTHS = [3, 0, 1, 70_001, 60_000, 17, 50_000, 40_000, 5];

/** Values whose sum depends on the order of adding. */
const valuesOn = ({ rank }: Communicator, length: number) =>
  new Float32Array(length).map((_, index) => (((index * 7 + rank * 13 + length) % 31) - 15) * 3.1 ** (rank % 3));

function expectBits(what: string, actual: readonly TypedArray[], expected: readonly TypedArray[]): void {
  expectEqual(
    what,
    actual.map((array, index) => difference('f32', array, expected[index], true)),
    expected.map(() => undefined),
  );
}

export const LIST_CASES: readonly Case[] = [
  onEveryRank('each buffer of a list gets the bits that its own call would give', 1, async (comm) => {
    for (const algorithm of ['auto', 'ring'] as const) {
      const [list, alone] = [0, 1].map(() => LENGTHS.map((length) => valuesOn(comm, length)));
      const [fused] = await Promise.all([
        comm.allReduce(list, { algorithm }),
        ...alone.map((data) => comm.allReduce(data, { algorithm })),
      ]);
      expectEqual(
        'whether it was in place',
        fused.output.every((output, index) => output === list[index]),
        true,
      );
      expectBits(algorithm, list, alone);
      const ends = list.map((data) => `${data.at(-1)}`);
      expectEqual("every rank's last sums", await comm.allGatherObject(ends), new Array(comm.size).fill(ends));
    }
    expectEqual('an empty list', (await comm.allReduce([])).output, []);
  }),

  onEveryRank('lists that are repeated, changed or not awaited each get their own sums', 1, async (comm) => {
    const [one, two] = [0, 1].map(() => [new Int32Array(2), new Int32Array(3)]);
    for (let round = 1; round < 5; round++) {
      if (round === 3) one[1] = new Int32Array(3);
      const op = round === 4 ? 'max' : 'sum';
      [...one, ...two].forEach((data, index) => void data.fill(round + index));
      await Promise.all([comm.allReduce(one, { op }), comm.allReduce(two, { op })]);
      const sums = [0, 1, 2, 3].map((index) => (round + index) * (op === 'max' ? 1 : comm.size));
      expectEqual(
        `round ${round}`,
        [...one, ...two].map((data) => data.at(-1)),
        sums,
      );
    }
  }),

  onEveryRank('a list of any dtypes is broadcast, and lists can be prepared', 1, async (comm) => {
    const root = comm.size - 1;
    const list = [
      new Int32Array(3),
      new Float64Array(2),
      new Uint8Array(5),
      new Int32Array(70_000),
      new Float64Array(0),
      new Int32Array(1),
    ];
    const buffer = comm.device.alloc('i32', 2);
    const spread = comm.prepare('broadcast', [...list, buffer], { root });
    const add = comm.prepare('allReduce', [list[0], list[3], list[5]]);
    for (let round = 1; round < 3; round++) {
      for (const [index, data] of list.entries()) data.fill(comm.rank === root ? round + index : 0);
      await buffer.write(Int32Array.of(comm.rank, round));
      await (round === 1 ? comm.broadcast([...list, buffer], { root }) : spread.start());
      await add.start();
      const due = list.map((data, index) =>
        data.length === 0 ? [] : [(round + index) * (data instanceof Int32Array ? comm.size : 1)],
      );
      expectEqual(
        `round ${round}`,
        [list.map((data) => [...new Set(data)]), await buffer.read()],
        [due, [root, round]],
      );
    }
    buffer.free();
  }),

  onEveryRank('broadcast lists whose dtypes differ between ranks are a mismatch', 2, async (comm) => {
    const list = [new Int32Array(2), new Float32Array(2)];
    await expectError(
      comm.broadcast(comm.rank === 1 ? list.reverse() : list).then(() => comm.barrier()),
      'MISMATCH',
    );
  }),

  onEveryRank('a list of device buffers can be reduced into wider outputs', 1, async (comm) => {
    const arrays = [5, 300, 0, 2000].map((length) => encode('bf16', valuesOn(comm, length)));
    const list = arrays.map(({ length }) => comm.device.alloc('bf16', length));
    const outputs = arrays.map(({ length }) => comm.device.alloc('f32', length));
    await Promise.all(list.map((buffer, index) => buffer.write(arrays[index])));
    await comm.allReduce(list, { op: 'avg', output: outputs });
    const [actual, expected] = [await Promise.all(outputs.map(take)), [] as TypedArray[]];
    for (const data of list) {
      expected.push(
        await take((await comm.allReduce(data, { op: 'avg', output: comm.device.alloc('f32', data.length) })).output),
      );
      data.free();
    }
    expectBits('the averages', actual, expected);
  }),

  onEveryRank('a list that overlaps itself or mixes dtypes is refused', 1, async (comm) => {
    const data = new Float32Array(8);
    await expectError(comm.allReduce([data, data.subarray(7)]), 'INVALID_ARGUMENT', [], /overlap/);
    await expectError(comm.allReduce([data, new Int32Array(1)]), 'INVALID_ARGUMENT', [], /data\[1\]/);
    await expectError(comm.allReduce([data], { output: [] }), 'INVALID_ARGUMENT', [], /a list of 1/);
    await comm.barrier();
  }),

  onEveryRank('lists that are cut differently are a mismatch', 2, (comm) => {
    const lengths = comm.rank === 0 ? [1, 3] : [2, 2];
    return expectError(
      comm.allReduce(lengths.map((length) => new Float32Array(length))),
      'MISMATCH',
      undefined,
      /differ in counts/,
    );
  }),
];
