import { readdirSync, readFileSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { run, runSettled } from '@ccl/core';
import { readRecord, simulator } from '@ccl/inprocess';
import { tcp } from '@ccl/tcp-backend';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { scratch } from '../../../tools/cli/test/support.js';
import { allHere } from '../../thread-backend/test/support.js';
import { sampled } from './programs/sample-record.js';

afterEach(() => vi.unstubAllEnvs());

const gist = (outcomes) => outcomes.map(({ value, reason }) => reason?.message ?? value);
const bytesIn = (folder) =>
  readdirSync(folder)
    .sort()
    .map((name) => readFileSync(`${folder}/${name}`));
const replay = async (files, program) => gist(await runSettled(simulator({ replay: readRecord(files) }), program));

async function record(program, backend = tcp({ ranks: 3 })) {
  const folder = scratch()('record');
  vi.stubEnv('CCL_RECORD', folder);
  const results = gist(await runSettled(backend, program));
  vi.unstubAllEnvs();
  return { folder, results };
}

const SAMPLE = fileURLToPath(new URL('samples/record-1', import.meta.url));

test('a record of version 1 is replayed', async () => {
  expect(await replay(SAMPLE, sampled)).toEqual(JSON.parse(readFileSync(`${SAMPLE}.json`, 'utf8')));
});

test.each([
  ['the native engine', () => tcp({ ranks: 3 })],
  ['the portable engine', () => tcp({ ranks: 3, engine: 'portable' })],
  ['threads', () => allHere({ ranks: 3 })],
])('a job on %s is replayed, from its folder or its bytes', async (_, backend) => {
  const { folder, results } = await record(sampled, backend());
  expect(results[1].slice(-2)).toEqual(['rank 2 threw: on purpose', 6]);
  for (const files of [folder, bytesIn(folder).reverse()]) expect(await replay(files, sampled)).toEqual(results);
});

test('accesses to a window race in a replay as they did', async () => {
  const racing = async (comm) => {
    const [cell, seen] = [new Int32Array(40_000), []];
    const window = await comm.window(cell);
    for (let turn = 1; turn <= 30; turn++) {
      if (comm.info.backend === 'tcp') await sleep(2 * Math.random());
      const data = new Int32Array(turn % 3 ? 1 : cell.length).fill(10 * turn + comm.rank);
      await window.put(data, { to: 0 });
      seen.push((await window.get(data, { from: 0 })).output.at(-1));
    }
    await window.close();
    return [seen, cell[0]];
  };
  const { folder, results } = await record(racing);
  expect(results[1][0].some((value) => value % 10 !== 1)).toBe(true);
  expect(await replay(folder, racing)).toEqual(results);
});

test('a batch that timed out alone has sent in a replay all that it had sent', async () => {
  const lonely = async (comm) => {
    const data = new Int32Array(100_000).fill(comm.rank + 1);
    if (comm.rank === 1) {
      // The replay then comes to the other rank's timeout before it comes to this receive.
      for (let call = 0; call < 20; call++) await comm.send(new Int8Array(1), { to: null });
      return (await comm.recv(data, { from: 0 })).output.at(-1);
    }
    const transfers = [
      { send: data, to: 1 },
      { recv: new Int8Array(1), from: 1 },
    ];
    const code = await comm.batch(transfers, { timeoutMs: 1000 }).catch((error) => error.code);
    data.fill(0);
    return code;
  };
  const program = async (comm) => [await lonely(comm), (await comm.allReduce(Int32Array.of(1))).output[0]];
  const { folder, results } = await record(program, tcp({ ranks: 2 }));
  expect(results).toEqual([
    ['TIMEOUT', 2],
    [1, 2],
  ]);
  expect(await replay(folder, program)).toEqual(results);
});

test.each([0, 1, 2, 3, 4])(
  'ranks that finished a call before the late rank %i made another finish it in a replay, where that rank is early',
  async (stray) => {
    const program = async (comm) => {
      await comm.barrier();
      if ((comm.rank === stray) === (comm.info.backend === 'tcp')) await sleep(100);
      const call =
        comm.rank === stray
          ? comm.broadcast(new Int16Array(4), { root: stray, algorithm: 'ring' })
          : comm.reduce(new Int32Array(20), { root: 3 });
      const { code = 'done' } = await call.catch((error) => error);
      return [code, await comm.barrier().catch((error) => error.message.split('\n')[0])];
    };
    const { folder, results } = await record(program, tcp({ ranks: 5 }));
    expect(await replay(folder, program)).toEqual(results);
  },
);

test('tasks that go on at different depths keep their order, after a long run of single calls too', async () => {
  const interleaved = async (comm) => {
    const order = [];
    const task = async (tag) => {
      for (let turn = 0; turn < 40; turn++) {
        await (comm.rank === 0
          ? comm.send(new Int8Array(1), { to: 1, tag })
          : comm.recv(new Int8Array(1), { from: 0, tag }));
        for (let depth = 0; depth < 3 * tag; depth++) await undefined;
        order.push(tag);
      }
    };
    for (let call = 0; call < 1500; call++) await comm.barrier();
    await Promise.all([0, 1, 2].map(task));
    return order.join('');
  };
  const { folder, results } = await record(interleaved, tcp({ ranks: 2 }));
  expect(await replay(folder, interleaved)).toEqual(results);
});

test('calls in which timing decides nothing take no space', async () => {
  const sizeAfter = async (steps) => {
    const { folder } = await record(async (comm) => {
      const [next, previous] = [(comm.rank + 1) % 3, (comm.rank + 2) % 3];
      const window = await comm.window(new Int8Array(3));
      for (let step = 0; step < steps; step++) {
        await comm.allReduce(new Float32Array(step % 7), { label: `step ${step}` });
        await Promise.all([comm.barrier(), comm.barrier()]);
        await comm.batch([
          { send: new Int8Array(1), to: next, tag: step },
          { recv: new Int8Array(1), from: previous, tag: step },
        ]);
        await window.put(Int8Array.of(step), { to: 0, offset: comm.rank });
        await comm.agree(true);
      }
    });
    return statSync(`${folder}/rank-0.record`).size;
  };
  // The numbers in its last lines have more digits.
  expect((await sizeAfter(1500)) - (await sizeAfter(10))).toBeLessThan(100);
});

test('a script that opens two jobs has both replayed, in turn', async () => {
  const folder = scratch()('record');
  const size = async (comm) => (await comm.allGatherObject(0)).length;
  vi.stubEnv('CCL_RECORD', folder);
  for (const ranks of [2, 3]) await run(tcp({ ranks }), size);
  const backend = simulator({ replay: readRecord(folder) });
  expect([await run(backend, size), await run(backend, size)]).toEqual([
    [2, 2],
    [3, 3, 3],
  ]);
});

test('a replay can make and close more communicators than a rank may have at once', async () => {
  const churn = async (first) => {
    let comm = first;
    for (let round = 0; round < 1100; round++) {
      await (await comm.split({ color: 0 })).close();
      await comm.agree(true);
      if (comm.rank === 0) comm.abort();
      await comm.barrier().catch(() => {});
      const old = comm;
      comm = await old.shrink();
      await old.close();
      await comm.agree(true);
    }
    return comm.size;
  };
  const { folder } = await record(churn, tcp({ ranks: 2 }));
  expect(await replay(folder, churn)).toEqual([2, 2]);
});

describe('a program that makes other calls gets MISMATCH', () => {
  const counting =
    (calls, isOdd = () => false) =>
    async (comm) => {
      for (let call = 0; call < calls; call++) await comm.allReduce(new Int8Array(isOdd(comm.rank, call) ? 2 : 1));
    };

  test.each([
    [
      'with a recent call',
      counting(600, (rank, call) => rank === 1 && call === 500),
      /rank 1 makes call 500, allReduce\(i8 × 2, sum\) at .*record.test.ts.*where the record has call 500, allReduce\(i8 × 1, sum\)/,
    ],
    [
      'with the stretch of an older one',
      counting(600, (_, call) => call === 5),
      /has made other calls than the record in the stretch from its call 1 to its call 346/,
    ],
    [
      'with where the ranks part',
      counting(600, (rank, call) => rank === 1 && call === 5),
      /ranks 0, 2 are waiting in call 5, allReduce\(i8 × 1, sum\); rank 1 is waiting in call 5, allReduce\(i8 × 2/,
    ],
    ['if it ends early', counting(7), /has closed after 8 calls, where the record has 601/],
    ['if it goes on', counting(601), /makes call 600, .* where the record has close\(\)/],
  ])('%s', async (_, other, text) => {
    const { folder } = await record(counting(600));
    await expect(run(simulator({ replay: readRecord(folder) }), other)).rejects.toMatchObject({
      code: 'MISMATCH',
      message: expect.stringMatching(text),
    });
  });
});

describe('a record', () => {
  const files = bytesIn(SAMPLE);
  const headLength = files[0].indexOf(10) + 1;
  const withFirst = (change) => files.with(0, Buffer.from(change(files[0].toString('latin1')), 'latin1'));

  test('that is cut short anywhere is replayed as far as it goes', async () => {
    const lastLine = files[0].lastIndexOf(10, files[0].length - 2);
    const lengths = [headLength, 30_000, ...Array.from({ length: 120 }, (_, index) => lastLine - 13 * index)];
    const reached = new Set();
    for (const length of lengths) {
      const results = await replay(files.with(0, files[0].subarray(0, length)), sampled);
      expect(results[0]).toMatch(/rank 0 ends here|is cut short/);
      reached.add(/after (\d+) calls/.exec(results[0])?.[1]);
    }
    expect(reached.size).toBeGreaterThan(3);
  });

  test.each([
    [withFirst(() => ''), /files\[0\] .*cut short before it says whose it is/],
    [withFirst(() => 'hello\n'), /files\[0\] .*does not begin as one/],
    [withFirst((text) => text.replace('"version":1', '"version":2')), /files\[0\] .*version must be 1/],
    [withFirst((text) => text.replace('"size":3', '"size":0')), /files\[0\] .*head.size/],
    [withFirst((text) => text.replaceAll('\n', '\r\n')), /files\[0\] .*line ends/],
    [withFirst((text) => text.replace('"from":', '"from":7')), /files\[0\] .*decision \d+.took.from/],
    [withFirst((text) => text.replace('{"kind":"failure"', '{kind')), /files\[0\] .*decision \d+ is not JSON/],
    [withFirst((text) => text.replace(/"job":"./, '"job":"z')), /files\[0\] is of another job than files\[1\]/],
    [files.slice(1), /no record of rank 0/],
    [[...files, files[1]], /files\[1\] and files\[3\] are both of rank 1/],
    [['/dev/zero'], /\/dev\/zero .*not a file/],
    [`${SAMPLE}/none`, /cannot read .*none/],
    [[], /files must be a folder/],
  ])('that is no whole job is refused by name: %$', (given, text) => {
    expect(() => readRecord(given)).toThrow(
      expect.objectContaining({ code: 'INVALID_ARGUMENT', message: expect.stringMatching(text) }),
    );
  });

  test('with any byte changed is refused or read, and throws nothing else', () =>
    fc.assert(
      fc.property(fc.nat(headLength + 4096), fc.boolean(), fc.nat(255), (place, isFromEnd, byte) => {
        const changed = Buffer.from(files[0]);
        changed[isFromEnd ? changed.length - 1 - place : place] = byte;
        try {
          expect(readRecord(files.with(0, changed)).ranks).toBe(3);
        } catch (error) {
          expect(error.code).toBe('INVALID_ARGUMENT');
        }
      }),
      { numRuns: 500 },
    ));

  test('that cannot be written keeps the job from opening', async () => {
    vi.stubEnv('CCL_RECORD', '/dev/null/record');
    await expect(tcp().open()).rejects.toMatchObject({
      code: 'UNAVAILABLE',
      message: expect.stringContaining('/dev/null/record/rank-0.record'),
    });
  });

  test('takes no other options, and only what readRecord gives', async () => {
    const open = (options) => simulator(options).open();
    await expect(open({ replay: readRecord(SAMPLE), ranks: 2 })).rejects.toThrow('ranks, beside replay, must be');
    await expect(open({ replay: readRecord(SAMPLE), faults: [] })).rejects.toThrow('faults');
    await expect(open({ replay: SAMPLE })).rejects.toThrow('replay must be what readRecord() returns');
  });
});
