import type { Communicator } from '@ccl/core';
import {
  type Case,
  die,
  eachRank,
  expectEqual,
  expectError,
  LENGTHS,
  lineUp,
  next,
  onEveryRank,
  pause,
  withDeaths,
} from './case.js';

/** With two ranks there is a tie, which goes against the one that is unlike rank 0. */
const oddOne = (comm: Communicator, rank: number) => (comm.size === 2 ? [1] : [rank]);

/** A rank that only sends, or that has all it needs, may finish a call that fails elsewhere. Its next call cannot. */
const thenBarrier = (comm: Communicator, call: Promise<unknown> | undefined) =>
  Promise.resolve(call).then(() => comm.barrier());

const floats = (length: number) => new Float32Array(length);

const DISAGREEMENTS: Record<string, (comm: Communicator, odd: boolean) => Promise<unknown>> = {
  call: (comm, odd) => (odd ? comm.barrier() : comm.allReduce(floats(0))),
  dtype: (comm, odd) => comm.allReduce(odd ? new Int32Array(4) : floats(4)),
  op: (comm, odd) => comm.allReduce(floats(4), { op: odd ? 'max' : 'sum' }),
  root: (comm, odd) => comm.broadcast(floats(4), { root: odd ? comm.rank : 0 }),
  algorithm: (comm, odd) => comm.allReduce(floats(40), { algorithm: odd ? 'tree' : 'ring' }),
  label: (comm, odd) => comm.allGatherV(floats(4), { label: odd ? 'bias' : 'weights' }),
  counts: (comm, odd) => comm.reduceScatterV(floats(1), { counts: eachRank(comm, (rank) => +(rank === +odd)) }),
};

/** Calls in which, left to their algorithms, no rank would read what another has sent. */
const LOPSIDED: Record<string, (comm: Communicator) => Promise<unknown>> = {
  'all only send': (comm) => comm.broadcast(floats(4), { root: comm.rank, algorithm: 'direct' }),
  'all only receive': (comm) => comm.broadcast(floats(4), { root: next(comm), algorithm: 'direct' }),
  'pass nothing to different calls': (comm) => (comm.rank === 0 ? comm.allGather(floats(0)) : comm.allToAll(floats(0))),
};

export const FAILURE_CASES: readonly Case[] = [
  onEveryRank("a peer's text cannot steer a terminal", 2, async (comm) => {
    if (comm.rank === 1) comm.abort('\x1b[2J\u009b\rhi');
    await expectError(comm.barrier(), 'ABORTED', [1], /aborted: \\u001b\[2J\\u009b\\u000dhi$/);
  }),

  onEveryRank('counts that differ are a mismatch that gives both', 2, async (comm) => {
    const call = comm.allReduce(floats(comm.rank === 0 ? 409_600 : 409_598));
    await expectError(call, 'MISMATCH', oddOne(comm, 0), /call 0: rank 0 has allReduce\(f32 × 409600, sum\), .*409598/);
  }),

  ...Object.entries(DISAGREEMENTS).map(([field, call]) =>
    onEveryRank(`ranks that differ in ${field} are a mismatch`, 2, async (comm) => {
      const last = comm.size - 1;
      await expectError(
        thenBarrier(comm, call(comm, comm.rank === last)),
        'MISMATCH',
        [last],
        new RegExp(`differ in ${field}$`, 'm'),
      );
    }),
  ),

  ...Object.entries(LOPSIDED).map(([name, call]) =>
    onEveryRank(`ranks that ${name} are a mismatch`, 2, (comm) =>
      expectError(thenBarrier(comm, call(comm)), 'MISMATCH'),
    ),
  ),

  ...Object.entries(LOPSIDED).map(([name, call]) =>
    onEveryRank(`ranks that ${name}, after calls that agreed, are a mismatch`, 2, (comm) => {
      const calls = async () => {
        for (let time = 0; time < 3; time++) await comm.broadcast(floats(4), { root: 0, algorithm: 'direct' });
        await call(comm);
      };
      return expectError(thenBarrier(comm, calls()), 'MISMATCH');
    }),
  ),

  onEveryRank('after a mismatch, the next call rejects with that cause', 2, async (comm) => {
    await expectError(comm.allGather(floats(comm.rank === 0 ? 12 : 1)), 'MISMATCH', oddOne(comm, 0));
    await expectError(comm.barrier(), 'MISMATCH', oddOne(comm, 0), /allGather\(f32 × 12\)/);
  }),

  onEveryRank('a zero does not hide a mismatch', 2, async (comm) => {
    const sendCounts = eachRank(comm, () => 0);
    const recvCounts = eachRank(comm, (from) => (comm.rank === 1 && from === 0 ? 1_597_440 : 0));
    await expectError(
      thenBarrier(comm, comm.allToAllV(floats(0), { sendCounts, recvCounts })),
      'MISMATCH',
      [0, 1],
      /1597440/,
    );
  }),

  onEveryRank('learned counts that overflow the output are a mismatch, and it is untouched', 2, async (comm) => {
    const output = floats(comm.rank === 1 ? 1 : comm.size);
    await expectError(thenBarrier(comm, comm.allGatherV(Float32Array.of(1), { output })), 'MISMATCH', [1]);
    if (comm.rank === 1) expectEqual('the output', output, [0]);
  }),

  ...LENGTHS.map((length) =>
    onEveryRank(`a send of ${length} and a receive of ${length + 1} are a mismatch`, 2, async (comm) => {
      const call = [() => comm.send(floats(length), { to: 1 }), () => comm.recv(floats(length + 1), { from: 0 })][
        comm.rank
      ]?.();
      await expectError(thenBarrier(comm, call), 'MISMATCH', [0, 1], new RegExp(`× ${length},.*× ${length + 1},`));
    }),
  ),

  onEveryRank('a call that every rank refuses leaves the communicator usable', 1, async (comm) => {
    const data = Float32Array.of(1, 2, 3);
    await expectError(
      comm.broadcast(data, { root: comm.size }),
      'INVALID_ARGUMENT',
      [],
      /root must be an integer from 0 to/,
    );
    await expectError(
      comm.allReduce(data.subarray(1), { output: data.subarray(0, 2) }),
      'INVALID_ARGUMENT',
      [],
      /overlaps/,
    );
    expectEqual(
      'the sum',
      (await comm.allReduce(data)).output,
      [1, 2, 3].map((value) => value * comm.size),
    );
  }),

  onEveryRank('a call that one rank refuses is never matched with its next', 2, async (comm) => {
    const last = comm.size - 1;
    if (comm.rank === last) await expectError(comm.allReduce(floats(1), { op: 'xor' }), 'INVALID_ARGUMENT');
    await expectError(comm.allReduce(floats(1)), 'MISMATCH', [last], /a refused allReduce/);
  }),

  withDeaths('a rank that throws is lost to the others', 2, async (comm) => {
    if (comm.rank === 1) die();
    await expectError(comm.allReduce(floats(100_000)), 'PEER_LOST', [1], /out of cheese/);
  }),

  onEveryRank('a rank that closes while a call needs it is lost', 2, async (comm) => {
    if (comm.rank === 1) return comm.close().catch(() => {});
    await expectError(comm.barrier(), 'PEER_LOST', [1], /rank 1 has closed/);
  }),

  onEveryRank('abort ends the calls of every rank and every communicator', 2, async (comm) => {
    const part = await comm.split({ color: 0, key: -comm.rank });
    await lineUp(comm);
    if (comm.rank === 0) comm.abort('enough');
    await expectError(part.allReduce(floats(1)), 'ABORTED', [comm.size - 1], /enough/);
    comm.abort('again');
    await expectError(comm.recv(floats(1), { from: 'any' }), 'ABORTED', [0], /enough/);
  }),

  onEveryRank('a timeout names the rank that never arrived, and its last call', 2, async (comm) => {
    await comm.barrier({ label: 'first' });
    const last = comm.size - 1;
    if (comm.rank === last) await pause(1500);
    await expectError(
      comm.barrier({ timeoutMs: 600 }),
      'TIMEOUT',
      [last],
      /never arrived \(last call: 0, barrier\("first"\)\)/,
    );
  }),
];
