import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { encode, InProcessCollective } from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import { tcp } from '@ccl/tcp-backend';
import { calls, difference, oracle } from '@ccl/testkit';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const refusal = (text) => ({ code: 'INVALID_ARGUMENT', message: expect.stringContaining(text) });

describe.each([
  ['the simulator', simulator],
  ['tcp', tcp],
])('on %s', (_, backend) => {
  test("every collective gives the oracle's outputs and counts", async () => {
    const property = fc.asyncProperty(
      fc.integer({ min: 1, max: 4 }).chain((ranks) => calls({ ranks })),
      async (call) => {
        const { operation, dtype, inputs, op, root, algorithm, counts, matrix } = call;
        await using world = await InProcessCollective.open(dtype, backend({ ranks: inputs.length }));
        const lists = operation === 'allToAllV' ? { sendCounts: matrix } : { counts, matrix };
        const result = await world[operation](await world.upload(inputs), { op, root, algorithm, ...lists });
        const outputs = await world.download(result.output);
        const expected = oracle({ ...call, outputDtype: dtype });
        expected.forEach(({ output }, rank) => {
          const otherwise = operation === 'reduce' ? inputs[rank] : inputs[rank].subarray(0, 0);
          expect(difference(dtype, outputs[rank], output ?? otherwise, op !== undefined)).toBeUndefined();
        });
        expect(result.counts).toEqual(/VC?$/.test(operation) ? expected.map(({ counts }) => counts) : undefined);
      },
    );
    await fc.assert(property, { numRuns: backend === tcp ? 60 : 400 });
  });

  test.each([2, 3, 5])('stats on %i ranks are those of the textbook', async (N) => {
    await using world = await InProcessCollective.open('f32', backend({ ranks: N }));
    const [input, B] = [world.alloc(30), 120];
    const sendCounts = input.lengths.map(() => input.lengths.map((_, to) => (to === 0 ? 30 : 0)));
    for (const [call, algorithm, steps, transferredBytes] of [
      ['allToAll', 'direct', N - 1, (N - 1) * B],
      ['allToAllV', 'direct', N - 1, (N - 1) * 30 * 4],
      ['allReduce', 'ring', 2 * (N - 1), 2 * (N - 1) * B],
      ['allGather', 'ring', N - 1, N * (N - 1) * B],
      ['reduceScatter', 'ring', N - 1, (N - 1) * B],
      ['broadcast', 'direct', 1, (N - 1) * B],
      ['gather', 'direct', 1, (N - 1) * B],
    ]) {
      const { stats } = await world[call](input, { algorithm, ...(call === 'allToAllV' && { sendCounts }) });
      expect(stats, call).toEqual({ algorithm, steps, transferredBytes });
    }
    expect((await world.barrier()).stats.transferredBytes).toBe(0);
  });
});

test('sendRecv copies one buffer to one rank', async () => {
  await using world = await InProcessCollective.open('i32', simulator({ ranks: 3 }));
  const input = await world.upload([Int32Array.of(1), Int32Array.of(2, 3), new Int32Array(0)]);
  const { output, stats } = await world.sendRecv(input, { from: 1, to: 2 });
  expect((await world.download(output)).map((array) => [...array])).toEqual([[], [], [2, 3]]);
  expect([output.lengths, output.rank(2).length, stats.transferredBytes]).toEqual([[0, 0, 2], 2, 8]);
});

test('scatter needs data only at the root, and a small float may be reduced into f32', async () => {
  await using world = await InProcessCollective.open('bf16', simulator({ ranks: 2 }));
  const { output } = await world.scatter(await world.upload([encode('bf16', []), encode('bf16', [256, 1])]), {
    root: 1,
  });
  const sum = await world.allReduce(output, { output: world.alloc(1, 'f32') });
  expect(await world.download(sum.output)).toEqual([Float32Array.of(257), Float32Array.of(257)]);
});

test('arguments that disagree are refused, and the world goes on', async () => {
  await using world = await InProcessCollective.open('f32', simulator({ ranks: 2 }));
  await using other = await InProcessCollective.open('f32', simulator({ ranks: 2 }));
  const [even, ragged, ones] = [
    world.alloc(2),
    world.alloc([2, 3]),
    [
      [1, 1],
      [1, 1],
    ],
  ];
  await expect(world.allReduce(ragged)).rejects.toMatchObject(refusal('lengths must agree'));
  await expect(world.allReduce(even, { output: ragged })).rejects.toMatchObject(
    refusal('on rank 1: the length of output'),
  );
  await expect(world.allReduce(other.alloc(2))).rejects.toMatchObject(refusal('this world'));
  await expect(world.allReduce(new Float32Array(2))).rejects.toMatchObject(refusal('a DistributedBuffer'));
  await expect(world.allToAllV(ragged, { sendCounts: ones })).rejects.toMatchObject(refusal('on rank 1'));
  await expect(
    world.allToAllV(even, {
      sendCounts: ones,
      recvCounts: [
        [1, 1],
        [0, 1],
      ],
    }),
  ).rejects.toMatchObject(refusal('expects 0'));
  await expect(world.allGatherV(ragged, { output: world.alloc(4) })).rejects.toMatchObject(refusal('5 elements'));
  await expect(world.sendRecv(even, { from: 0, to: 1, output: ragged })).rejects.toMatchObject(refusal('on rank 1'));
  await expect(world.upload([new Float32Array(1), new Int32Array(1)])).rejects.toMatchObject(refusal('arrays[1]'));
  expect((await world.allGatherV(ragged)).output.lengths).toEqual([5, 5]);
  await world.close();
  await expect(world.allReduce(even)).rejects.toMatchObject({ code: 'CLOSED' });
});

test('mixing dtypes or devices does not compile, and ordinary use does', async () => {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  const project = fileURLToPath(new URL('types', import.meta.url));
  const outcome = await new Promise((resolve) =>
    execFile(process.execPath, [tsc, '--project', project], (error, stdout) => resolve({ error, stdout })),
  );
  expect(outcome).toEqual({ error: null, stdout: '' });
});
