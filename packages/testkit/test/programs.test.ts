import { simulator } from '@ccl/inprocess';
import { tcp } from '@ccl/tcp-backend';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expectSameBits, faults, programProperty, schedules } from '../src/index.js';

const failureOf = async (program, options) => {
  const { counterexample, errorInstance } = await fc.check(programProperty(program, options));
  return [counterexample?.[0], errorInstance?.message];
};

test('schedules and faults are plain data that the simulator takes, and shrink to none', async () => {
  const drawn = fc.record({ schedule: schedules(), faults: faults({ ranks: 3 }) });
  const samples = fc.sample(drawn, 200);
  for (const sample of samples) await simulator({ ranks: 3, ...JSON.parse(JSON.stringify(sample)) }).open();
  expect(new Set(samples.flatMap((sample) => sample.faults.map(({ kind }) => kind))).size).toBe(6);
  expect(fc.check(fc.property(drawn, () => false)).counterexample).toEqual([{ schedule: [], faults: [] }]);
});

describe('programProperty', () => {
  test("gives a rank's own error, not the others' loss of it, at the least number of ranks", async () => {
    const program = (comm) => (comm.rank === 4 ? Promise.reject(new Error('five is too many')) : comm.barrier());
    expect(await failureOf(program)).toEqual([{ ranks: 5, schedule: [], faults: [] }, 'five is too many']);
  });

  test('fails a program that leaks a buffer, unless told not to', async () => {
    const program = (comm) => void comm.device.alloc('u8', 1);
    expect((await failureOf(program))[1]).toMatch(/never freed/);
    expect(await failureOf(program, { requireFree: false })).toEqual([undefined, undefined]);
  });

  test('fails a program that does not survive a crash, and shrinks the crash', async () => {
    expect(await failureOf((comm) => comm.barrier(), { faults: { kinds: ['crash'], maxCall: 0 } })).toEqual([
      { ranks: 2, schedule: [], faults: [{ kind: 'crash', rank: 0, call: 0 }] },
      expect.stringMatching(/rank 0 is lost/),
    ]);
  });
});

describe('expectSameBits', () => {
  const both = (program) => expectSameBits(simulator({ ranks: 3 }), tcp({ ranks: 3 }), program);

  test('gives the results when they are the same', async () => {
    const program = async (comm) => ({
      sums: new Map([['a', (await comm.allReduce(Float32Array.of(0.1 * comm.rank, NaN))).output]]),
    });
    expect((await both(program))[2].sums.get('a')).toEqual(Float32Array.of(0.1 + 0.2, NaN));
  });

  test.each([
    [
      (real) => ({ weights: [Float32Array.of(1, real ? -0 : 0)] }),
      'on rank 0, result.weights[0][1] is 0 on the first backend and -0 on the second',
    ],
    [(real) => new Int8Array(real ? 1 : 2), 'result.length is 2'],
    [(real) => (real ? new Int32Array(1) : new Float32Array(1)), 'the class of result is "Float32Array"'],
    [(real) => (real ? { extra: 1 } : {}), 'result.extra is undefined'],
    [(real) => Uint8Array.of(Number(real)).buffer, 'result[0] is 0'],
  ])('names the first difference, case %#', (make, message) =>
    expect(both((comm) => make(comm.info.backend === 'tcp'))).rejects.toThrow(message),
  );

  test('refuses backends of different sizes', () =>
    expect(expectSameBits(simulator({ ranks: 2 }), simulator({ ranks: 3 }), () => 0)).rejects.toThrow(
      'has 2 ranks, and the second 3',
    ));
});
