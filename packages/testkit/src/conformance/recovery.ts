import type { Communicator } from '@ccl/core';
import {
  type Case,
  die,
  expectEqual,
  expectError,
  LONG,
  next,
  onEveryRank,
  pause,
  previous,
  ramp,
  withDeaths,
} from './case.js';

const LONGEST_IDLE_MS = 30_000;

/** Holds a new communicator to its members, and to right results from each kind of call. */
async function expectWorking(comm: Communicator, worldRanks: readonly number[], worldRank: number): Promise<void> {
  expectEqual('the members', [comm.worldRanks, comm.rank], [worldRanks, worldRanks.indexOf(worldRank)]);
  const { output } = await comm.allReduce(ramp(LONG, worldRank), { op: 'max' });
  expectEqual('the maximum', output, ramp(LONG, Math.max(...worldRanks)));
  const received = new Int32Array(10_000);
  await Promise.all([
    comm.send(ramp(10_000, comm.rank), { to: next(comm) }),
    comm.recv(received, { from: previous(comm) }),
  ]);
  expectEqual('what was received', received, ramp(10_000, previous(comm)));
  const reversed = await comm.split({ color: 0, key: -comm.rank });
  expectEqual('the ranks in reverse', await reversed.allGatherObject(worldRank), worldRanks.toReversed());
}

const allBut = (comm: Communicator, ...gone: number[]) => comm.worldRanks.filter((rank) => !gone.includes(rank));

/** Makes no call that waits, until the communicator fails. */
async function idleUntilFailure(comm: Communicator): Promise<void> {
  const isHealthy = () =>
    comm.send(new Int32Array(0), { to: null }).then(
      () => true,
      () => false,
    );
  for (let ms = 0; await isHealthy(); ms += 10) {
    if (ms >= LONGEST_IDLE_MS) throw new Error(`the communicator had not failed after ${LONGEST_IDLE_MS} ms`);
    await pause(10);
  }
}

export const RECOVERY_CASES: readonly Case[] = [
  onEveryRank('agree gives the AND of the flags, and leaves a healthy communicator so', 1, async (comm) => {
    const flags = [true, comm.rank !== comm.size - 1, true].map((flag) => comm.agree(flag));
    expectEqual('the verdicts', await Promise.all(flags), [true, false, true]);
    await expectWorking(await comm.shrink(), allBut(comm), comm.rank);
    await comm.barrier();
  }),

  withDeaths('the others agree and shrink after rank 0 dies in the middle of a call', 2, async (comm) => {
    if (comm.rank === 0) await pause(20).then(die);
    await expectError(comm.allReduce(ramp(LONG, 1)), 'PEER_LOST', [0]);
    expectEqual('the verdicts', [await comm.agree(true), await comm.agree(comm.rank !== 1)], [true, false]);
    const smaller = await comm.shrink();
    await expectError(comm.barrier(), 'PEER_LOST', [0]);
    await comm.close();
    await expectWorking(smaller, allBut(comm, 0), comm.rank);
  }),

  withDeaths('a second death while they shrink is survived', 3, async (comm) => {
    if (comm.rank === 1) die();
    await expectError(comm.barrier(), 'PEER_LOST', [1]);
    if (comm.rank === 0) await Promise.all([comm.shrink(), die()]);
    // A rank that dies after it has taken part may be kept, and then the new communicator fails at once.
    const smaller = await comm.shrink();
    if (smaller.worldRanks[0] === 0) await expectError(smaller.barrier(), 'PEER_LOST', [0]);
    await expectWorking(await smaller.shrink(), allBut(comm, 0, 1), comm.rank);
  }),

  withDeaths('a job shrinks again and again, down to one rank', 2, async (comm) => {
    let current = comm;
    while (current.size > 1) {
      if (current.rank === 0) die();
      const lost = await current.barrier().catch((error) => [error.code, error.ranks, error.worldRanks]);
      expectEqual('the error', lost, ['PEER_LOST', [0], [current.worldRanks[0]]]);
      current = await current.shrink();
    }
    await expectWorking(current, [comm.rank], comm.rank);
  }),

  onEveryRank('after a mismatch, shrink keeps every rank and none of the stray data', 2, async (comm) => {
    await expectError(comm.allReduce(ramp(LONG + comm.rank, 7), { algorithm: 'ring' }), 'MISMATCH');
    await expectWorking(await comm.shrink(), allBut(comm), comm.rank);
  }),

  withDeaths('each part of a split shrinks by itself', 3, async (comm) => {
    const part = await comm.split({ color: comm.rank % 2 });
    await comm.agree(true);
    if (comm.rank === 0) die();
    await expectError(comm.barrier(), 'PEER_LOST', [0]);
    await expectWorking(await part.shrink(), allBut(part, 0), comm.rank);
  }),

  onEveryRank('a rank that has closed is not waited for', 2, async (comm) => {
    if (comm.rank !== 1) await expectWorking(await comm.shrink(), allBut(comm, 1), comm.rank);
  }),

  onEveryRank('a rank that is silent at the deadline is left out, and told so', 2, async (comm) => {
    const last = comm.size - 1;
    expectEqual('the ranks that arrived', (await comm.allReduce(Int32Array.of(1))).output[0], comm.size);
    if (comm.rank !== last) return expectWorking(await comm.shrink({ timeoutMs: 400 }), allBut(comm, last), comm.rank);
    await idleUntilFailure(comm);
    await expectError(comm.shrink(), 'PEER_LOST', [last], /left out/);
  }),

  onEveryRank('a rank that is stuck in another call at the deadline is set free, and kept', 2, async (comm) => {
    await comm.agree(true);
    if (comm.rank === 1) await comm.recv(new Int32Array(1), { from: 0 }).catch(() => {});
    await expectWorking(await comm.shrink({ timeoutMs: 400 }), allBut(comm), comm.rank);
  }),

  onEveryRank('a minority times out, and the majority goes on without it', 2, async (comm) => {
    const last = comm.size - 1;
    expectEqual('the verdict', await comm.agree(true), true);
    if (comm.rank === last)
      return expectError(comm.shrink({ timeoutMs: 50 }), 'TIMEOUT', allBut(comm, last), /majority/);
    await idleUntilFailure(comm);
    await expectWorking(await comm.shrink(), allBut(comm, last), comm.rank);
  }),

  onEveryRank('agree against shrink is a mismatch, after which they can still shrink', 2, async (comm) => {
    const last = comm.size - 1;
    await expectError(comm.rank === last ? comm.agree(true) : comm.shrink(), 'MISMATCH', [last], /has agree\(\)/);
    await expectWorking(await comm.shrink(), allBut(comm), comm.rank);
  }),

  onEveryRank('a rank that skips a collective to disagree frees the others', 2, async (comm) => {
    const last = comm.size - 1;
    if (comm.rank !== last) await expectError(comm.barrier(), 'MISMATCH', [last], /has agree\(\)/);
    expectEqual('the verdict', await comm.agree(comm.rank !== last), false);
  }),

  onEveryRank(
    'grow with nobody to admit gives the same communicator, and a part of the job cannot grow',
    1,
    async (comm) => {
      for (const options of [undefined, { size: comm.size + 1, timeoutMs: 10 }]) {
        const grown = await comm.grow(options);
        expectEqual('the members', [grown.worldRanks, grown.joined], [comm.worldRanks, false]);
      }
      const part = await comm.split({ color: 0 });
      await expectError(part.grow(), 'INVALID_ARGUMENT', [], /whole job/);
      await part.close();
      await comm.barrier();
    },
  ),
];
