import { CclError, type Communicator, defineOp } from '@ccl/core';
import { algorithmsFor } from '@ccl/core/internal';
import { type Case, eachRank, expectEqual, expectError, lineUp, onEveryRank, ramp } from './case.js';

/** Each record is the map x → ax + b. The op applies the lower ranks' first, so it does not commute. */
function composing(name = 'compose', width = 2) {
  return defineOp({
    name,
    dtype: 'i32',
    width,
    identity: Array.from({ length: width }, (_, index) => 1 - (index % 2)),
    combine(left, right) {
      for (let i = 0; i < left.length; i += 2) {
        left[i + 1] = Math.imul(right[i], left[i + 1]) + right[i + 1];
        left[i] = Math.imul(right[i], left[i]);
      }
    },
  });
}

const mapsOn = (rank: number, length: number) => ramp(length, 2 * rank + 1);

/** The maps of the first `ranks` ranks, composed one after another. */
function composed(ranks: number, length: number): Int32Array {
  const total = new Int32Array(length).map((_, index) => 1 - (index % 2));
  for (let rank = 0; rank < ranks; rank++) {
    const next = mapsOn(rank, length);
    for (let i = 0; i < length; i += 2)
      [total[i], total[i + 1]] = [Math.imul(next[i], total[i]), Math.imul(next[i], total[i + 1]) + next[i + 1]];
  }
  return total;
}

const ints = () => new Int32Array(4);

const DISAGREEMENTS: Record<string, (comm: Communicator, odd: boolean) => Promise<unknown>> = {
  op: (comm, odd) => comm.allReduce(ints(), { op: composing(odd ? 'other' : 'compose') }),
  'op and width': (comm, odd) => comm.allReduce(ints(), { op: odd ? 'sum' : composing() }),
  width: (comm, odd) => comm.reduce(ints(), { op: composing('compose', odd ? 4 : 2) }),
  exclusive: (comm, odd) => comm.scan(ints(), { exclusive: odd }),
  indices: (comm, odd) => comm.allReduce(ints(), { op: 'max', indices: odd ? new Uint32Array(4) : ints() }),
};

export const REDUCTION_CASES: readonly Case[] = [
  onEveryRank("an exclusive scan gives each rank its offset, and rank 0 the op's identity", 1, async (comm) => {
    const { rank } = comm;
    expectEqual('the offset', (await comm.scan(Uint32Array.of(rank + 1), { exclusive: true })).output, [
      (rank * (rank + 1)) / 2,
    ]);
    const { output } = await comm.scan(ramp(100_000, -rank), { exclusive: true, op: 'min' });
    expectEqual(
      'the least so far',
      output,
      rank === 0 ? new Int32Array(100_000).fill(2 ** 31 - 1) : ramp(100_000, 1 - rank),
    );
  }),

  onEveryRank('an index comes with the winner, and of equal values or NaNs the lowest wins', 3, async (comm) => {
    const own = (...columns: number[][]) => Float32Array.from(columns, (column) => column[Math.min(comm.rank, 2)]);
    for (const [op, winners] of [
      ['max', [9, 8, 8, 9, 8]],
      ['min', [10, 8, 8, 8, 10]],
    ] as const) {
      const values = own([1, 3, 2], [5, 5, 5], [NaN, 7, NaN], [-0, 0, -0], [-Infinity, 0, Infinity]);
      const indices = new Int32Array(5).fill(comm.rank < 3 ? 10 - comm.rank : 99);
      expectEqual(op, (await comm.allReduce(values, { op, indices })).indices, winners);
    }
  }),

  onEveryRank('long buffers keep their indices, in a call that is prepared too', 1, async (comm) => {
    const [values, indices] = [new Float64Array(140_001), new BigUint64Array(140_001)];
    const { start } = comm.prepare('allReduce', values, { op: 'max', indices });
    for (let round = 0; round < 2; round++) {
      values.set(values.map((_, i) => ((i + round + comm.size - comm.rank) % comm.size === 0 ? 1 : 0)));
      indices.fill(2n ** 63n + BigInt(comm.rank));
      await start();
      expectEqual(
        'the first wrong index',
        indices.findIndex((index, i) => index !== 2n ** 63n + BigInt((i + round) % comm.size)),
        -1,
      );
    }
  }),

  onEveryRank('a custom op combines in rank order, and sends no more than a built-in one', 1, async (comm) => {
    const [op, length] = [composing(), 2 * comm.size * 20_011];
    const whole = composed(comm.size, length);
    for (const algorithm of ['auto', ...algorithmsFor('allReduce').filter((name) => name !== 'ring')] as const) {
      const { output, stats } = await comm.allReduce(mapsOn(comm.rank, length), { op, algorithm });
      expectEqual(algorithm, output, whole);
      expectEqual('the stats', stats, (await comm.allReduce(new Int32Array(length), { algorithm })).stats);
    }
    for (const algorithm of algorithmsFor('scan')) {
      const { output } = await comm.scan(mapsOn(comm.rank, length), { op, algorithm, exclusive: true });
      expectEqual(`a scan by ${algorithm}`, output, composed(comm.rank, length));
    }
    const lengths = [4, 0, length, 6];
    const { output } = await comm.allReduce(
      lengths.map((each) => mapsOn(comm.rank, each)),
      { op },
    );
    for (const [index, each] of lengths.entries())
      expectEqual(`item ${index}`, output[index], composed(comm.size, each));
  }),

  onEveryRank('an op that throws aborts every rank, and is the cause on its own', 2, async (comm) => {
    const cause = new RangeError('no such state');
    const op = defineOp({
      name: 'fragile',
      dtype: 'i32',
      combine() {
        throw cause;
      },
    });
    await lineUp(comm);
    const call = comm.reduce(ints(), { op, root: 1, algorithm: 'direct' }).then(() => comm.barrier());
    await expectError(call, 'ABORTED', [1], /op "fragile" threw on rank 1.*no such state/);
    const error = await call.catch((reason: unknown) => reason);
    expectEqual('whether it has the cause', error instanceof CclError && error.cause === cause, comm.rank === 1);
  }),

  ...Object.entries(DISAGREEMENTS).map(([field, call]) =>
    onEveryRank(`reductions that differ in ${field} are a mismatch`, 2, (comm) => {
      const last = comm.size - 1;
      const both = call(comm, comm.rank === last).then(() => comm.barrier());
      return expectError(both, 'MISMATCH', [last], new RegExp(`differ in ${field}$`, 'm'));
    }),
  ),

  onEveryRank('a wrong reduction is refused, and the communicator goes on', 1, async (comm) => {
    const [op, data] = [composing(), ints()];
    const refused: [RegExp, () => Promise<unknown>][] = [
      [/cannot take 'avg'/, () => comm.scan(data, { op: 'avg', exclusive: true })],
      [
        /needs an identity/,
        () => comm.scan(data, { op: defineOp({ name: 'first', dtype: 'i32', combine() {} }), exclusive: true }),
      ],
      [/'ring' cannot take/, () => comm.allReduce(data, { op, algorithm: 'ring' })],
      [/a multiple of 2, the width/, () => comm.allReduce(new Int32Array(3), { op })],
      [
        /each of counts must be a multiple/,
        () => comm.reduceScatterV(new Int32Array(comm.size), { op, counts: eachRank(comm, () => 1) }),
      ],
      [/carries dtype i32/, () => comm.allReduce(new Float32Array(4), { op: op as never })],
      [/needs op 'min' or 'max'/, () => comm.allReduce(data, { op: 'sum' as never, indices: ints() })],
      [/length of indices/, () => comm.allReduce(data, { op: 'max', indices: new Int32Array(3) })],
      [/dtype of indices/, () => comm.allReduce(data, { op: 'max', indices: new Int16Array(4) as never })],
      [/overlap neither/, () => comm.allReduce(data, { op: 'max', indices: data })],
    ];
    for (const [text, call] of refused) await expectError(call(), 'INVALID_ARGUMENT', [], text);
    await comm.barrier();
  }),
];
