import { run } from '@ccl/core';
import { runThreadsSettled, threadJob, threads } from '@ccl/thread-backend';
import { expect, test } from 'vitest';
import { programUrl } from './support.js';

test('with restart, rank 0, another and a newcomer are replaced', async () => {
  const data = { size: 3, victims: [0, 2, 3] };
  const outcomes = await runThreadsSettled(programUrl('heal'), { ranks: 3, restart: 5, data });
  const [lost, finished] = [{ reason: { code: 'PEER_LOST' } }, { value: [[1, 4, 5], [10]] }];
  expect(outcomes).toMatchObject([lost, finished, lost, lost, finished, finished]);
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
