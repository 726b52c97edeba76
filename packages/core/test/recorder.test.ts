import { execFile } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { promisify } from 'node:util';
import { run } from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import { tcp } from '@ccl/tcp-backend';
import { describe, expect, onTestFinished, test } from 'vitest';

const ignore = () => {};

describe.each([
  ['the simulator', simulator],
  ['the native engine', tcp],
])('on %s', (_, backend) => {
  test('history has every kind of call in order, with how each ended, also after closing', async () => {
    const [[pending, comm]] = await run(backend({ ranks: 2 }), async (comm) => {
      await comm.allReduce(new Float32Array(3), { label: 'bias' });
      await (comm.rank === 0
        ? comm.send(new Int8Array(2), { to: 1, tag: 4 })
        : comm.recv(new Int8Array(2), { from: 0, tag: 4 }));
      await comm.broadcast(new Int8Array(1), { root: 5 }).catch(ignore);
      await comm.agree(true);
      const call = comm.allGather(new Int8Array(comm.rank));
      const pending = comm.history().at(-1);
      await call.catch(ignore);
      await comm.barrier().catch(ignore);
      return [pending, comm];
    });
    expect(pending).toMatchObject({ number: 3, state: 'pending' });
    expect(comm.history().map(({ error, ...record }) => [...Object.values(record), error?.code])).toEqual([
      [0, 'allReduce', 'allReduce(f32 × 3, sum, "bias")', 'bias', 'done', undefined],
      [undefined, 'send', 'send(i8 × 2, to 1, tag 4)', undefined, 'done', undefined],
      [1, 'broadcast', 'a refused broadcast', undefined, 'failed', 'INVALID_ARGUMENT'],
      [2, 'agree', 'agree()', undefined, 'done', undefined],
      [3, 'allGather', 'allGather(i8 × 0)', undefined, 'failed', 'MISMATCH'],
    ]);
  });

  test('history keeps the last 256 calls', async () => {
    const [history] = await run(backend({ ranks: 1 }), async (comm) => {
      const { start } = comm.prepare('barrier');
      for (let call = 0; call < 999; call++) await start();
      await comm.agree(true);
      return comm.history();
    });
    expect(history.map(({ number, state }) => [number, state])).toEqual(
      Array.from({ length: 256 }, (_, index) => [744 + index, 'done']),
    );
  });

  test('each call is published as it starts and as it ends', async () => {
    const events = [];
    for (const name of ['ccl:call:start', 'ccl:call:end']) {
      const listener = ({ worldRank, rank, call, state }) => worldRank === 1 && events.push(`${rank} ${call} ${state}`);
      subscribe(name, listener);
      onTestFinished(() => void unsubscribe(name, listener));
    }
    await run(backend({ ranks: 2 }), async (comm) => {
      if (comm.rank === 0) return;
      const alone = await comm.subgroup([1]);
      await alone.barrier();
      await alone.recv(new Int8Array(1), { from: 0, timeoutMs: 1 }).catch(ignore);
    });
    expect(events).toEqual([
      '1 subgroup pending',
      '1 subgroup done',
      '0 barrier pending',
      '0 barrier done',
      '0 recv pending',
      '0 recv failed',
    ]);
  });
});

test('a failure that only history has shown is still thrown', async () => {
  const program = (comm) => void comm.allGather(new Int8Array(comm.rank));
  await expect(run(simulator({ ranks: 2 }), program)).rejects.toMatchObject({ code: 'MISMATCH' });
});

test.each([
  [
    ' True',
    /^ccl: rank 0: call 0, barrier\("%d\\n"\) issued\nccl: rank 0: call 0, barrier\(.*\) done after [\d.]+ ms\n$/,
  ],
  ['0', /^$/],
])('CCL_DEBUG=%j logs %s', async (value, log) => {
  const script = `import { run } from '@ccl/core'; import { simulator } from '@ccl/inprocess';
    await run(simulator({ ranks: 1 }), (comm) => comm.barrier({ label: '%d\\n' }));`;
  const env = { ...process.env, CCL_DEBUG: value };
  expect((await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { env })).stderr).toMatch(
    log,
  );
});
