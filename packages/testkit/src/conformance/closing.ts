import type { Communicator, ErrorCode, Limits } from '@ccl/core';
import { type Case, expectEqual, expectError, LONG, onEveryRank, pause } from './case.js';

/** Rank 1 stays busy and never receives. */
function closingOverASend(name: string, code: ErrorCode, culprit: number, limitsOf: () => Limits): Case {
  return onEveryRank(`${name} ends a close that waits for an unreceived send`, 2, async (comm) => {
    await comm.agree(true);
    if (comm.rank !== 0) return pause(400).then(() => expectError(comm.barrier(), code, [culprit]));
    const send = comm.send(new Int32Array(LONG), { to: 1 });
    await expectError(comm.close(limitsOf()), code, [culprit], /close\(\)/);
    await expectError(send, code, [culprit]);
    await comm.close();
  });
}

const countRanks = async (comm: Communicator) => (await comm.allReduce(Int32Array.of(1))).output[0];

export const CLOSING_CASES: readonly Case[] = [
  closingOverASend('a deadline', 'TIMEOUT', 1, () => ({ timeoutMs: 50 })),
  closingOverASend('a signal', 'ABORTED', 0, () => ({ signal: AbortSignal.timeout(50) })),

  onEveryRank('a rank that closes after agreeing is lost to the next collective, and no mismatch', 2, async (comm) => {
    const agreed = comm.agree(true);
    if (comm.rank === 0) return agreed.then(() => Promise.allSettled([comm.close()]));
    await expectError(comm.barrier(), 'PEER_LOST', [0], /has closed, but call 1/);
    return agreed;
  }),

  onEveryRank('aborting a communicator that has been closed does nothing', 1, async (comm) => {
    for (const closed of [await comm.split({ color: 0 }), await comm.shrink()]) {
      await closed.close();
      closed.abort('too late');
      expectEqual('the ranks', await countRanks(comm), comm.size);
    }
  }),
];
