import { run } from '@ccl/core';
import { runThreadsSettled, threadJob, threads } from '@ccl/thread-backend';
import { expect, test } from 'vitest';
import { programUrl } from './support.js';

// The heap has room for three ranks' buffers, and not for four.
const heapBytes = '1300K';

test.each([false, true])(
  'with restart, rank 0, another and a newcomer are replaced (they throw: %s)',
  async (throws) => {
    const data = { size: 3, victims: [0, 2, 3], throws };
    const outcomes = await runThreadsSettled(programUrl('heal'), { ranks: 3, restart: 5, heapBytes, data });
    const lost = { reason: throws ? { message: 'out of cheese' } : { code: 'PEER_LOST' } };
    const finished = { value: [[1, 4, 5], [10]] };
    expect(outcomes).toMatchObject([lost, finished, lost, lost, finished, finished]);
  },
);

test("lost() frees a rank's buffers for a newcomer, and no other rank's", async () => {
  const job = threadJob({ ranks: 2, newcomers: 1, heapBytes });
  const [[own], [victim]] = await Promise.all(job.handles.map((handle) => threads(handle).open()));
  const [kept] = [own, victim].map(({ device }) => device.alloc('u8', 600_000));
  kept.array.fill(7);
  expect(() => own.device.alloc('u8', 600_000)).toThrow(/are free/);
  job.lost(1);
  own.device.alloc('u8', 600_000).array.fill(1);
  expect(new Set(kept.array)).toEqual(new Set([7]));
  await Promise.allSettled([own.close(), victim.close()]);
});

test('a newcomer is admitted, told at its deadline, or told when the job ends', async () => {
  const { handles, newcomers } = threadJob({ ranks: 2, newcomers: 3 });
  const program = async (first) => {
    const comm = first.joined ? first : await first.grow({ size: 3 });
    return (await comm.allReduce(Int32Array.of(comm.worldRanks[comm.rank]))).output[0];
  };
  const start = (handle, options) => run(threads(handle, options), program).catch((error) => error);
  const members = handles.map((handle) => run(threads(handle), (comm) => gate.then(() => program(comm))));
  const gate = start(newcomers[0], { timeoutMs: 50 });
  expect(await gate.then((error) => error.message)).toMatch(/within 50 ms/);
  const [admitted, late] = [start(newcomers[1]), start(newcomers[2])];
  expect(await Promise.all([...members, admitted])).toEqual([[4], [4], [4]]);
  expect(await late).toMatchObject({ code: 'RENDEZVOUS', message: expect.stringContaining('the job ended') });
  expect(await start(newcomers[1])).toMatchObject({ code: 'INVALID_ARGUMENT' });
});
