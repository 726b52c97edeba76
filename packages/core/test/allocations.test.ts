import { InProcessCollective, run } from '@ccl/core';
import { cudaOn } from '@ccl/cuda-backend/internal';
import { absence, standIn } from '@ccl/cuda-stand-in';
import { simulator } from '@ccl/inprocess';
import { expect, test, vi } from 'vitest';

const MEMORY = 1024;
const pair = () => simulator({ ranks: 2, memory: MEMORY });
const expectEmpty = (device) => device.alloc('u8', MEMORY).free();

test.each([
  ['a refused allGather', 'INVALID_ARGUMENT', (comm, data) => comm.allGather(data, { timeoutMs: -1 })],
  ['a refused prepare', 'INVALID_ARGUMENT', async (comm, data) => comm.prepare('allToAll', data, { label: 1 })],
  [
    'a refused reduceScatterV',
    'INVALID_ARGUMENT',
    (comm, data) => comm.reduceScatterV(data, { counts: [2, 2], op: 'xor' }),
  ],
  ['an allGather that fails', 'MISMATCH', (comm, data) => comm.allGather(data, { label: `${comm.rank}` })],
  [
    'an allGatherV that fails once it knows its counts',
    'MISMATCH',
    (comm, data) =>
      comm.allGatherV(comm.rank === 0 ? data : data.view(0, 1), comm.rank === 1 ? { counts: [1, 1] } : {}),
  ],
])('%s frees the output that it allocated', (_, code, call) =>
  run(pair(), async (comm) => {
    const data = comm.device.alloc('f32', 4);
    await expect(call(comm, data)).rejects.toMatchObject({ code });
    data.free();
    expectEmpty(comm.device);
  }),
);

test.each([
  ['alloc', 'LIMIT', async (world) => world.alloc([1, MEMORY])],
  ['upload', 'LIMIT', (world) => world.upload([new Float32Array(1), new Float32Array(MEMORY)])],
  ['allGather', 'INVALID_ARGUMENT', (world, ragged) => world.allGather(ragged)],
  ['scatter', 'INVALID_ARGUMENT', (world, ragged) => world.scatter(ragged, { root: 1 })],
  ['sendRecv', 'INVALID_ARGUMENT', (world, ragged) => world.sendRecv(ragged, { from: 0, to: 1, timeoutMs: -1 })],
])("an InProcessCollective's %s that is refused leaves nothing on any device", async (_, code, call) => {
  await using world = await InProcessCollective.open('f32', pair());
  const ragged = world.alloc([2, 3]);
  await expect(call(world, ragged)).rejects.toMatchObject({ code });
  ragged.free();
  world.devices.forEach(expectEmpty);
});

test('an all-reduce of a list that fails frees its buckets on the GPU', ({ skip }) =>
  absence
    ? skip(absence)
    : run(
        cudaOn(() => standIn({ devices: 2 }), { devices: [0, 1] }),
        async (comm) => {
          const list = [2, 2 + comm.rank].map((length) => comm.device.alloc('f32', length));
          const alloc = vi.spyOn(comm.device, 'alloc');
          await expect(comm.allReduce(list)).rejects.toMatchObject({ code: 'MISMATCH' });
          expect(alloc.mock.results.map(({ value }) => value.freed)).toEqual([true]);
        },
      ));
