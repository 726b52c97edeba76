import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineOp, run } from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import { tcp } from '@ccl/tcp-backend';
import { calls } from '@ccl/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { needs } from './support/needs.js';

const dtypes = ['i8', 'u8', 'i16', 'u16', 'i32', 'u32', 'i64', 'u64'];
const bufferOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

/** What MPI has beside the collectives that move data, each as a change to a copy of the input. */
const OTHERS = {
  barrier: (comm) => comm.barrier(),
  sendRecv: (comm, input, output, next) =>
    comm.batch([
      { send: input, to: next },
      { recv: output, from: (comm.rank + comm.size - 1) % comm.size },
    ]),
  async split(comm, _, output) {
    await using part = await comm.split({ color: comm.rank % 2, key: -comm.rank });
    await part.broadcast(output);
  },
  async put(comm, input, output, to) {
    const window = await comm.window(output);
    await Promise.all([
      window.put(input.subarray(0, input.length >> 1), { to, offset: Math.floor(input.length / 3) }),
      window.close(),
    ]);
  },
  async get(comm, input, output, from) {
    const window = await comm.window(input);
    await Promise.all([
      window.get(output.subarray(0, input.length >> 1), { from, offset: Math.floor(input.length / 3) }),
      window.close(),
    ]);
  },
};

const compose = defineOp({
  name: 'compose',
  dtype: 'i32',
  width: 2,
  combine(left, right) {
    for (let i = 0; i < left.length; i += 2)
      left.set([Math.imul(right[i], left[i]), Math.imul(right[i], left[i + 1]) + right[i + 1]], i);
  },
});

/** More of what MPI has, on `i32` data with an even block for each rank. Each gives its output. */
const ON_BLOCKS = {
  async exclusive(comm, data, op) {
    await comm.scan(data, { op, exclusive: true });
    // MPI leaves rank 0's undefined.
    return comm.rank === 0 ? data.subarray(0, 0) : data;
  },
  async indices(comm, pairs) {
    const halves = [0, 1].map((half) => pairs.filter((_, index) => index % 2 === half));
    await comm.allReduce(halves[0], { op: 'max', indices: halves[1] });
    return pairs.map((_, index) => halves[index % 2][index >> 1]);
  },
  customOp: async (comm, data) => (await comm.scan(data, { op: compose })).output,
  inPlace: async (comm, data) => (await comm.allToAll(data, { output: data })).output,
  async offsets(comm, data) {
    const block = data.length / comm.size;
    const offsets = comm.worldRanks.map((rank) => (comm.size - 1 - rank) * block);
    return (await comm.allGatherV(data.slice(0, block / 2), { offsets, output: data })).output;
  },
  async partial(comm, data) {
    const [, { count, tag }] = await comm.batch([
      { send: data.subarray(0, data.length / comm.size), to: (comm.rank + 1) % comm.size, tag: comm.rank },
      { recv: data, from: (comm.rank + comm.size - 1) % comm.size, tag: 'any', partial: true },
    ]);
    return data.subarray(0, count + (tag % 2));
  },
};

function casesFor(ranks) {
  // MPI has no average.
  const collectives = fc.sample(
    calls({ ranks, dtypes }).filter(({ op }) => op !== 'avg'),
    { numRuns: 400, unbiased: true },
  );
  const shapes = fc.sample(calls({ ranks, dtypes, operations: ['broadcast'] }), { numRuns: 5, unbiased: true });
  const blocks = fc.sample(
    calls({ ranks, dtypes: ['i32'], operations: ['reduceScatter'] }).filter(
      ({ op, inputs: [{ length }] }) => op !== 'avg' && length > 0 && length % (2 * ranks) === 0,
    ),
    { numRuns: 10, unbiased: true },
  );
  return [
    ...collectives,
    ...Object.keys(ON_BLOCKS).flatMap((operation) => blocks.map((call) => ({ ...call, operation }))),
    ...Object.keys(OTHERS).flatMap((operation) => shapes.map((call) => ({ ...call, operation }))),
  ];
}

function textOf({ operation, dtype, op = 'sum', root, inputs, counts, matrix }) {
  const sent = matrix ?? inputs.map((input) => counts ?? inputs.map(() => input.length));
  return [
    operation,
    dtype,
    op,
    root,
    ...sent.flat(),
    ...inputs.flatMap((input) => [input.byteLength, ...bufferOf(input)]),
  ].join(' ');
}

async function throughCcl(comm, { operation, dtype, op, root, algorithm, inputs, counts, matrix }) {
  const data = inputs[comm.rank].slice();
  if (operation in OTHERS)
    return OTHERS[operation](comm, inputs[comm.rank], data, (comm.rank + 1) % comm.size).then(() => data);
  if (operation in ON_BLOCKS) return ON_BLOCKS[operation](comm, data, op);
  const lists = operation === 'allToAllV' ? { sendCounts: matrix[comm.rank] } : { counts, matrix };
  return (await comm[operation](data, { dtype, op, root, algorithm, ...lists })).output;
}

test.for([2, 5])('every operation that Open MPI also has gives its outputs, on %i ranks', async (ranks, context) => {
  needs(context, 'Open MPI (openmpi-bin and libopenmpi-dev)', 'mpicc.openmpi --version && mpirun.openmpi --version');
  const folder = mkdtempSync(join(tmpdir(), 'ccl-mpi-'));
  context.onTestFinished(() => rmSync(folder, { recursive: true }));
  const [program, input, output] = ['cases', 'input', 'output'].map((name) => join(folder, name));
  const cases = casesFor(ranks);
  expect(new Set(cases.map(({ operation }) => operation)).size).toBe(26);
  writeFileSync(input, cases.map(textOf).join('\n'));
  execFileSync('mpicc.openmpi', [
    '-Wall',
    '-Wextra',
    '-Werror',
    '-O1',
    fileURLToPath(new URL('mpi/cases.c', import.meta.url)),
    '-o',
    program,
  ]);
  // Open MPI's AVX kernels saturate small integers, where its plain ones wrap.
  const flags =
    '--allow-run-as-root --oversubscribe --mca op ^avx --mca pml ob1 --mca btl vader,self --mca osc pt2pt --mca oob_tcp_if_include lo';
  execFileSync('mpirun.openmpi', [...flags.split(' '), '-np', `${ranks}`, program, input, output], {
    timeout: 100_000,
  });

  for (const backend of [simulator({ ranks }), tcp({ ranks })]) {
    await run(backend, async (comm) => {
      const lines = readFileSync(`${output}.${comm.rank}`, 'utf8').split('\n');
      for (const [index, call] of cases.entries()) {
        expect(
          bufferOf(await throughCcl(comm, call)).toString('hex'),
          `${call.operation} ${call.dtype} ${call.op}`,
        ).toBe(lines[index]);
      }
    });
  }
});
