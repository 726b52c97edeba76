import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { accumulatorOf, DTYPES, elementBytes, opsOf, REDUCE_OPS, viewAs } from '@ccl/core/internal';
import { difference, oracle, values } from '@ccl/testkit';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { MAX_OPERANDS } from '../src/driver.js';

const cwd = fileURLToPath(new URL('..', import.meta.url));
const PROGRAM = 'build/kernel-on-cpu';

beforeAll(() => {
  mkdirSync(`${cwd}/build`, { recursive: true });
  const flags =
    '-std=c++17 -O0 -Wall -Wextra -Werror -ffp-contract=off -fno-strict-aliasing -fsanitize=address,alignment -fno-sanitize-recover=all';
  execFileSync(
    'g++',
    [...flags.split(' '), '-Inative', '-I../tcp-backend/native', 'test/kernel/on-cpu.cc', '-o', PROGRAM],
    { cwd },
  );
}, 300_000);

const fields = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);

/** Launches the kernel once for each entry, and gives each one's targets. */
function launchAll(dtype, launches) {
  const targetOf = ({ op, narrows }) => (narrows ? dtype : accumulatorOf(dtype, op));
  const sizeOf = (launch) => launch.count * elementBytes(targetOf(launch));
  const input = launches.flatMap((launch) => {
    const { op, count, sources, divisor, narrows, shift = 0 } = launch;
    const head = fields(
      DTYPES.indexOf(dtype),
      REDUCE_OPS.indexOf(op),
      count,
      sources.length,
      2,
      divisor,
      narrows,
      sizeOf(launch),
      shift,
    );
    return [
      head,
      ...sources.flatMap(({ array, partial }) => [
        fields(partial, array.byteLength),
        Buffer.from(array.buffer, array.byteOffset, array.byteLength),
      ]),
    ];
  });
  const output = execFileSync('setarch', ['--addr-no-randomize', PROGRAM], {
    cwd,
    input: Buffer.concat(input),
    maxBuffer: 2 ** 28,
  });
  let end = 0;
  return launches.map((launch) =>
    [0, 1].map(() => {
      end += sizeOf(launch);
      return viewAs(targetOf(launch), new Uint8Array(output.subarray(end - sizeOf(launch), end)));
    }),
  );
}

test.each(DTYPES)("the kernel's source gives the oracle's bits for %s under every op", (dtype) => {
  const pool = fc.sample(values(dtype, { minLength: 900, maxLength: 900 }), { numRuns: 1, unbiased: true })[0];
  const scale = pool.length / 900;
  // Sources, elements and shift: whole vectors, heads and tails, and no common alignment.
  const shapes = [
    [1, 5, 0],
    [2, 700, 0],
    [3, 67, 3],
    [4, 1, 1],
    [7, 300, 16],
    [8, 33, 15],
    [13, 40, 0],
    [21, 17, 2],
    [MAX_OPERANDS, 19, 1],
  ];
  const cases = opsOf(dtype).flatMap((op) =>
    shapes.map(([ranks, count, shift]) => {
      const inputs = Array.from({ length: ranks }, (_, rank) =>
        pool.subarray(((rank * 37) % 191) * scale).subarray(0, count * scale),
      );
      const sources = inputs.map((array) => ({ array, partial: false }));
      return { op, count, shift, inputs, sources, narrows: true, divisor: op === 'avg' ? ranks : 0 };
    }),
  );
  // A split in two steps, whose first part travels as accumulators, must give the same.
  const splits = cases.filter(({ sources }) => sources.length === 7);
  const firsts = launchAll(
    dtype,
    splits.map((launch) => ({ ...launch, sources: launch.sources.slice(0, 4), narrows: false, divisor: 0 })),
  );
  const seconds = launchAll(
    dtype,
    splits.map((launch) => ({ ...launch, sources: launch.sources.slice(4), narrows: false, divisor: 0 })),
  );
  cases.push(
    ...splits.map((launch, i) => ({
      ...launch,
      shift: 1,
      sources: [firsts[i][0], seconds[i][1]].map((array) => ({ array, partial: true })),
    })),
  );

  launchAll(dtype, cases).forEach((targets, i) => {
    const { op, inputs } = cases[i];
    const [{ output }] = oracle({ operation: 'reduce', dtype, op, inputs });
    for (const target of targets)
      expect(difference(dtype, target, output, true), `${op} of ${inputs.length}`).toBeUndefined();
  });
});
