import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { failure, jobOf, sum } from './support/jobs.js';
import { needs } from './support/needs.js';
import { freePort, nextOfAll, startJob, startProgram } from './support/processes.js';
import { tapConnections } from './support/tap.js';

describe('the rendezvous', () => {
  test.for(['127.0.0.1', '[::1]', 'localhost'])('works at %s, with rank 0 last to start', async (host, context) => {
    if (host === '[::1]') needs(context, 'IPv6 on loopback', 'grep -q lo /proc/net/if_inet6');
    const { start } = await jobOf(3, {}, host);
    const early = [start(2), start(1)];
    await sleep(100);
    expect(await Promise.all([start(0), ...early])).toEqual([6, 6, 6]);
  });

  test('waits for ranks that start minutes apart', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
    onTestFinished(() => void vi.useRealTimers());
    const { start } = await jobOf(3);
    const ranks = [];
    for (const rank of [2, 0]) {
      ranks.push(start(rank));
      await sleep(200);
      vi.advanceTimersByTime(4 * 60_000);
    }
    expect(await Promise.all([...ranks, start(1)])).toEqual([6, 6, 6]);
  });

  test('fails on every rank if one names an interface that is not there', async () => {
    const { start } = await jobOf(2);
    const [good, bad] = await Promise.all([start(0), start(1, { interface: 'nowhere0' })]);
    expect(bad).toMatchObject(failure('UNAVAILABLE', 'no interface nowhere0 .* one of .*127.0.0.1'));
    expect(good).toMatchObject(failure('RENDEZVOUS', 'rank 1 failed .* nowhere0', [1]));
  });

  test('can be held again and again at one address', async () => {
    const { start } = await jobOf(3);
    const fiveTimes = async (rank) => [
      await start(rank),
      await start(rank),
      await start(rank),
      await start(rank),
      await start(rank),
    ];
    expect((await Promise.all([0, 1, 2].map(fiveTimes))).flat()).toEqual(new Array(15).fill(6));
  });

  test('fails at once on a taken port, naming it', async () => {
    const { port, start } = await jobOf(2);
    const squatter = createServer().listen(port, '127.0.0.1');
    await once(squatter, 'listening');
    expect(await start(0)).toMatchObject(
      failure('RENDEZVOUS', `127.0.0.1:${port}: the port is in use. Set CCL_ADDRESS`),
    );
    squatter.close();
  });

  test('lists who is missing when it times out', async () => {
    const { start } = await jobOf(5, { timeoutMs: 300 });
    for (const error of await Promise.all([start(0), start(2)]))
      expect(error).toMatchObject(failure('RENDEZVOUS', 'ranks 1, 3-4 of 5 never arrived', [1, 3, 4]));
    expect(await start(1)).toMatchObject(failure('RENDEZVOUS', 'could not reach', [0]));
  });

  test('turns away strangers, and the job starts', async () => {
    const { port, start } = await jobOf(3, { token: 'secret' });
    const ranks = [start(0), start(1)];
    await sleep(100);
    const [silent, junk] = [0, 1].map(() =>
      connect(port, '127.0.0.1')
        .on('error', () => {})
        .resume(),
    );
    const dropped = [silent, junk].map((socket) => new Promise((resolve) => socket.on('close', resolve)));
    junk.write('GET / HTTP/1.1\r\n'.repeat(10));
    expect(await start(2, { token: 'wrong' })).toMatchObject(failure('RENDEZVOUS', 'tokens differ'));
    expect(await start(1)).toMatchObject(failure('RENDEZVOUS', 'already rank 1'));
    expect(await start(2, { size: 4 })).toMatchObject(failure('RENDEZVOUS', "world size of 4, and the job's is 3"));
    expect(await Promise.all([...ranks, start(2)])).toEqual([6, 6, 6]);
    await Promise.all(dropped);
  });

  test('never sends the token', async () => {
    const streams = await tapConnections();
    const { start } = await jobOf(2, { token: 'open sesame' });
    expect(await Promise.all([start(0), start(1)])).toEqual([3, 3]);
    expect(streams.length).toBeGreaterThan(4);
    expect(streams.filter(({ bytes }) => bytes().includes('sesame'))).toEqual([]);
  });

  test('tells every rank, early or late, when rank 2 of 4 drops out of it', async () => {
    const { start } = await jobOf(4);
    const streams = await tapConnections();
    const early = [start(0), start(1), start(2)];
    // Its connection to the rendezvous is cut once it has been let in and has sent its card.
    const isSeated = ({ frames }) => frames().length === 2 && Buffer.from(frames()[0].payload).includes('"rank":2');
    while (!streams.some(isSeated)) await sleep(10);
    streams.find(isSeated).to.destroy();
    await early.pop();
    for (const error of await Promise.all([...early, start(3)]))
      expect(error).toMatchObject(failure('RENDEZVOUS', 'rank 2 ended', [2]));
  });

  test('tells every rank when one may not open enough files', async (context) => {
    needs(context, 'Linux', 'test -e /proc/self/limits');
    const { port, start } = await jobOf(24);
    const place = { CCL_RANK: 5, CCL_WORLD_SIZE: 24, CCL_ADDRESS: `127.0.0.1:${port}`, CCL_TRANSPORT: 'tcp' };
    const limited = startProgram('sum', [], place, ['sh', '-c', 'ulimit -n 60 && exec "$@"', 'sh']);
    const others = [...new Array(24).keys()].toSpliced(5, 1).map((rank) => start(rank));
    const message = 'needs \\d+ open files, and may have 60. Raise the limit with `ulimit -n`';
    expect(await limited.next()).toMatchObject(failure('LIMIT', message));
    for (const error of await Promise.all(others)) expect(error).toMatchObject(failure('RENDEZVOUS', message, [5]));
  });

  test('tells every rank when one exits before it joins', async () => {
    const processes = await startJob(4, 'sum', [], {}, ['sh', '-c', '[ "$CCL_RANK" != 2 ] && exec "$@"', 'sh']);
    for (const error of await nextOfAll(processes.toSpliced(2, 1)))
      expect(error).toMatchObject(failure('RENDEZVOUS', 'rank 2 exited', [2]));
  });
});

describe('the ranks agree on an engine', () => {
  test('which is portable if one asks for it', async () => {
    const port = await freePort();
    const engineOf = (rank, engine) =>
      run(tcp({ rank, size: 2, address: `127.0.0.1:${port}`, engine }), (comm) => comm.info.engine);
    expect((await Promise.all([engineOf(0, 'auto'), engineOf(1, 'portable')])).flat()).toEqual([
      'portable',
      'portable',
    ]);
  });

  test('or all say that their settings differ', async () => {
    const { start } = await jobOf(2);
    for (const error of await Promise.all([start(0, { engine: 'native' }), start(1, { engine: 'portable' })])) {
      expect(error).toMatchObject(failure('RENDEZVOUS', 'native on rank 0, portable on rank 1'));
    }
  });

  test('and without the addon that is portable, unless native is asked for', async () => {
    const copy = mkdtempSync(join(tmpdir(), 'ccl-no-addon-'));
    onTestFinished(() => rmSync(copy, { recursive: true }));
    const here = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
    for (const path of ['dist', 'package.json']) cpSync(here(path), join(copy, path), { recursive: true });
    symlinkSync(here('node_modules'), join(copy, 'node_modules'));
    const bare = await import(join(copy, 'dist/index.js'));
    expect(await run(bare.tcp({ ranks: 2 }), async (comm) => [comm.info.engine, await sum(comm)])).toEqual(
      new Array(2).fill(['portable', 3]),
    );
    await expect(bare.tcp({ ranks: 2, engine: 'native' }).open()).rejects.toMatchObject(
      failure('UNAVAILABLE', 'not been built.*ccl build'),
    );
  });

  test('and a named transport that is not there is an error', async () => {
    await expect(tcp({ ranks: 2, transport: 'ib' }).open()).rejects.toMatchObject(
      failure('UNAVAILABLE', 'there is no RDMA device'),
    );
    await expect(tcp({ transport: 'shm', engine: 'portable' }).open()).rejects.toMatchObject(
      failure('UNAVAILABLE', 'needs the native engine'),
    );
  });
});
