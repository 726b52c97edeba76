import { type Communicator, type DType, decode, encode, run } from '@ccl/core';
import { algorithmsFor, DTYPES, opsOf, PATTERNS } from '@ccl/core/internal';
import fc from 'fast-check';
import { calls, spread } from '../arbitraries.js';
import { type Call, checkCall, stageCall } from '../call.js';
import { extremePairs } from '../extremes.js';
import { dividesInput } from '../operations.js';
import { lengthOf, slice } from '../oracle/arrays.js';
import { type Case, eachRank, expectEqual, onEveryRank, pause, ramp, type Subject } from './case.js';

const FIXED = PATTERNS.filter((pattern) => pattern !== 'barrier');

async function checkAll(comm: Communicator, list: readonly Call[]): Promise<void> {
  for (const call of list) await checkCall(comm, call);
}

async function checkOverlapped(comm: Communicator, list: readonly Call[]): Promise<void> {
  const staged = await Promise.all(list.map((call) => stageCall(comm, call)));
  await Promise.all(staged.map((issue) => issue()));
}

/** The calls are made once for all the ranks in this process, and alike in every process. */
function ofCalls(name: string, make: (subject: Subject) => Call[], check = checkAll): Case {
  return {
    name,
    run(subject) {
      const list = make(subject);
      return run(subject.backend, (comm) => check(comm, list));
    },
  };
}

function ragged({ ranks }: Subject): Call[] {
  const pool = Float32Array.from({ length: 29 }, (_, index) => (index - 9) / 7);
  return FIXED.flatMap((operation) =>
    [0, 1, ranks - 1, ranks + 1, 1009].flatMap((count) => {
      const length = dividesInput(operation) ? count * ranks : count;
      const inputs = eachRank({ size: ranks }, (rank) => spread('f32', pool, length, rank));
      const styles = [{ output: 'separate' }, { output: 'in place' }] as const;
      return algorithmsFor(operation).flatMap((algorithm) =>
        styles.map((style) => ({ operation, dtype: 'f32' as const, inputs, algorithm, root: count % ranks, style })),
      );
    }),
  );
}

/** Blocks of `prime` elements. Device buffers may travel in ways of their own. */
function pipelined({ ranks }: Subject, prime: number, onDevice: boolean): Call[] {
  const pool = Float64Array.from({ length: 29 }, (_, index) => (index - 9) / 7);
  const full = eachRank({ size: ranks }, (rank) => spread('f64', pool, prime * ranks, rank));
  return FIXED.flatMap((operation) => {
    const length = dividesInput(operation) ? prime * ranks : prime;
    const inputs = full.map((input) => slice('f64', input, 0, length));
    return algorithmsFor(operation).flatMap((algorithm, index) =>
      (['in place', 'separate'] as const)
        .filter((_, parity) => onDevice || parity === index % 2)
        .map((output) => ({
          operation,
          dtype: 'f64' as const,
          inputs,
          algorithm,
          root: ranks - 1,
          style: { output, onDevice },
        })),
    );
  });
}

function extremes({ ranks }: Subject): Call[] {
  return DTYPES.flatMap((dtype: DType) => {
    const sides = extremePairs(dtype);
    const length = lengthOf(dtype, sides[0]);
    // Short arrays are all tail.
    const ranges = [
      [0, length - 1],
      [1, 3],
      [length - 7, 7],
    ];
    return opsOf(dtype).flatMap((op) =>
      ranges.map(([start, count]) => {
        const inputs = eachRank({ size: ranks }, (rank) => slice(dtype, sides[rank % 2], start, count));
        return { operation: 'allReduce' as const, dtype, op, inputs };
      }),
    );
  });
}

/** Runs `program` on the first `size` ranks. */
function amongFirst(size: number, name: string, program: (comm: Communicator) => Promise<void>): Case {
  return onEveryRank(name, size, async (world) => {
    if (world.rank < size) await program(await world.subgroup(eachRank({ size }, (rank) => rank)));
  });
}

export const COLLECTIVE_CASES: readonly Case[] = [
  ofCalls("random calls give the oracle's bits", ({ ranks, seed, runs }) =>
    fc.sample(calls({ ranks, extended: true }), { seed, numRuns: runs }),
  ),

  ofCalls("random large calls give the oracle's bits", ({ ranks, seed, runs }) =>
    fc.sample(calls({ ranks, extended: true, maxCount: Math.ceil(60_000 / ranks) }), {
      seed: seed + 1,
      numRuns: Math.ceil(runs / 4),
      unbiased: true,
    }),
  ),

  ofCalls(
    'calls that are not awaited match in the order of issue',
    ({ ranks, seed, runs }) =>
      fc.sample(calls({ ranks, extended: true, maxCount: 5000 }), { seed: seed + 2, numRuns: Math.ceil(runs / 4) }),
    checkOverlapped,
  ),

  ofCalls('ragged counts are right with every algorithm, in place and out', ragged),
  ofCalls('blocks of many tiles are right with every algorithm', (subject) =>
    pipelined(subject, subject.ranks > 4 ? 20_011 : 150_001, false),
  ),
  ofCalls('so are device buffers of a few tiles, in place and out', (subject) => pipelined(subject, 9001, true)),
  ofCalls("every dtype's extreme values are right under every op", extremes),

  onEveryRank('nothing to send is a success', 1, async (comm) => {
    const none = new Int32Array(0);
    expectEqual('an empty all-gather', (await comm.allGather(none)).output, []);
    const zeros = eachRank(comm, () => 0);
    expectEqual('an all-to-all of zeros', (await comm.allToAllVC(none, { matrix: zeros.map(() => zeros) })).output, []);
    const sendCounts = eachRank(comm, (to) => Math.min(to, 1));
    const { counts } = await comm.allToAllV(new Int32Array(comm.size - 1), { sendCounts });
    expectEqual('counts with a zero column', counts, zeros.fill(Math.min(comm.rank, 1)));
  }),

  amongFirst(3, 'in place, 1, 10 and 100 add up to 111', async (comm) => {
    for (const algorithm of algorithmsFor('allReduce')) {
      expectEqual(algorithm, (await comm.allReduce(Float32Array.of(10 ** comm.rank), { algorithm })).output, [111]);
    }
  }),

  amongFirst(4, 'the min of 1, NaN, 3 and 4 is NaN in every order', async (comm) => {
    const orders = (items: number[]): number[][] =>
      items.length === 0
        ? [[]]
        : items.flatMap((item, i) => orders(items.toSpliced(i, 1)).map((rest) => [item, ...rest]));
    const data = Float32Array.from(orders([1, NaN, 3, 4]), (order) => order[comm.rank]);
    expectEqual('min', (await comm.allReduce(data, { op: 'min' })).output, new Array(24).fill(NaN));
  }),

  amongFirst(5, 'the bf16 sum of 256, 1, 1, 1 and 1 is 260', async (comm) => {
    for (const algorithm of algorithmsFor('allReduce')) {
      const { output } = await comm.allReduce(encode('bf16', [comm.rank === 0 ? 256 : 1]), {
        dtype: 'bf16',
        algorithm,
      });
      expectEqual(algorithm, decode('bf16', output), [260]);
    }
  }),

  amongFirst(2, 'an integer average truncates', async (comm) => {
    const data = comm.rank === 0 ? Int32Array.of(1, -1, 7) : Int32Array.of(2, -2, 8);
    expectEqual('avg', (await comm.allReduce(data, { op: 'avg' })).output, [1, -1, 7]);
  }),

  onEveryRank('a barrier holds every rank until all have arrived', 2, async (comm) => {
    for (const algorithm of algorithmsFor('barrier')) {
      // The last rank arrives only once it has heard from rank 0, which by then is in the barrier.
      const last = comm.size - 1;
      if (comm.rank === last) await comm.recv(new Int32Array(1), { from: 0 });
      let passed = false;
      const barrier = comm.barrier({ algorithm }).then(() => {
        passed = true;
      });
      if (comm.rank === 0) {
        await pause(20);
        expectEqual(`whether ${algorithm} let rank 0 pass early`, passed, false);
        await comm.send(new Int32Array(1), { to: last });
      }
      await barrier;
    }
  }),

  onEveryRank('a repeated or prepared call sees new data each time', 1, async (comm) => {
    const [data, output] = [new Int32Array(5), new Int32Array(5)];
    const prepared = comm.prepare('allReduce', data, { output, op: 'max' });
    for (let round = 0; round < 100; round++) {
      data.set(ramp(5, round + comm.rank));
      const op = round % 8 === 7 ? 'min' : 'max';
      await (round % 8 < 3 ? prepared.start() : comm.allReduce(data, { output, op }));
      expectEqual(`round ${round}`, output, ramp(5, round + (op === 'max' ? comm.size - 1 : 0)));
    }
  }),

  onEveryRank(
    'a device buffer is zeroed, shares memory with its views, and outlasts free() while in use',
    1,
    async (comm) => {
      const buffer = comm.device.alloc('i32', 4);
      expectEqual('a new buffer', await buffer.read(), [0, 0, 0, 0]);
      await buffer.view(1, 4).write(Int32Array.of(7, 8), 1);
      expectEqual('a written buffer', await buffer.read(), [0, 0, 7, 8]);
      const output = comm.device.alloc('i32', 4);
      const pending = comm.allReduce(buffer, { output });
      buffer.free();
      await pending;
      expectEqual('the sum', await output.read(), [0, 0, 7 * comm.size, 8 * comm.size]);
      output.free();
    },
  ),

  onEveryRank('shaped arrays and JSON values reach every rank', 1, async (comm) => {
    const root = comm.size - 1;
    for (const shape of [[], [0, 3], [2, 3], [400, 500]]) {
      const array = {
        dtype: 'i32',
        shape,
        data: ramp(
          shape.reduce((a, b) => a * b, 1),
          5,
        ),
      } as const;
      const { data, ...head } = await comm.broadcastArray(comm.rank === root ? array : undefined, { root });
      expectEqual('the head', head, { dtype: 'i32', shape, from: root });
      expectEqual('the data', data, array.data);
    }
    const settings = { rate: 0.5, name: 'é ✓', layers: [1, null] };
    const valueOn = (rank: number) => ({ rank, notes: 'x'.repeat(rank * 20_000) });
    const both = [
      comm.broadcastObject(comm.rank === root ? settings : undefined, { root }),
      comm.allGatherObject(valueOn(comm.rank)),
    ];
    expectEqual('the objects', await Promise.all(both), [settings, eachRank(comm, valueOn)]);
  }),
];

/** It needs a little over 2 GiB on rank 2. */
export const LARGE_CASE = amongFirst(3, 'blocks are placed rightly past 2 GiB', async (comm) => {
  const lengths = [2 ** 28 + 1, 2 ** 28 + 2, 50_000];
  const data = new Int32Array(lengths[comm.rank]);
  data[0] = data[data.length - 1] = comm.rank + 1;
  const { output, counts } = await comm.gatherV(data, { root: 2 });
  if (comm.rank !== 2) return;
  const edges = [0, lengths[0], lengths[0] + lengths[1], output.length].flatMap((edge) =>
    [-2, -1, 0, 1].map((step) => output[edge + step] ?? 0),
  );
  expectEqual('the elements around each edge', edges, [0, 0, 1, 0, 0, 1, 2, 0, 0, 2, 3, 0, 0, 3, 0, 0]);
  expectEqual('counts', counts, lengths);
});
