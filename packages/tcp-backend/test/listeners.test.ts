import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { createServer as createTlsServer } from 'node:tls';
import { run, runSettled } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { conformance } from '@ccl/testkit';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { encryptAsClient } from '../src/bootstrap/encryption.js';
import { failure, jobOf, setup } from './support/jobs.js';
import { needs } from './support/needs.js';
import { nextOfAll, startJob } from './support/processes.js';
import { tapConnections } from './support/tap.js';

/** A client that says what it is told to and nothing else. `dropped` resolves when the other end closes. */
async function stranger(port, bytes = '') {
  const socket = connect(port, '127.0.0.1').on('error', () => {});
  const dropped = new Promise((resolve) => socket.on('close', resolve));
  onTestFinished(() => void socket.destroy());
  await once(socket, 'data');
  socket.write(bytes);
  return { socket, dropped };
}

const descriptors = (pid = 'self') =>
  readdirSync(`/proc/${pid}/fd`).flatMap((fd) => {
    try {
      return [{ path: `/proc/${pid}/fd/${fd}`, target: readlinkSync(`/proc/${pid}/fd/${fd}`) }];
    } catch {
      return [];
    }
  });

/** The sockets that this process listens on, with the host as the kernel spells it. */
function listening() {
  const own = descriptors().map(({ target }) => target);
  return ['tcp', 'tcp6']
    .flatMap((table) => readFileSync(`/proc/self/net/${table}`, 'utf8').split('\n'))
    .map((line) => line.trim().split(/\s+/))
    .filter((columns) => columns[3] === '0A' && own.includes(`socket:[${columns[9]}]`))
    .map((columns) => ({ host: columns[1].split(':')[0], port: Number.parseInt(columns[1].split(':')[1], 16) }));
}

/** Starts rank 0 of two, and waits until the rendezvous and the rank's own listener are open. */
async function halfOpenJob(shared = {}) {
  const { port, start } = await jobOf(2, { token: 'secret', ...shared });
  const first = start(0);
  while (listening().length < 2) expect(await Promise.race([first, sleep(5)])).toBeUndefined();
  const finish = async () => expect(await Promise.all([first, start(1)])).toEqual([3, 3]);
  return { port, start, finish, listeners: listening() };
}

describe('during start-up', () => {
  test('a local job listens only on loopback, and afterwards not at all', async () => {
    const { listeners, finish } = await halfOpenJob();
    expect(listeners.map(({ host }) => host)).toEqual(['0100007F', '0100007F']);
    await finish();
    expect(await run(tcp({ ranks: 2 }), listening)).toEqual([[], []]);
  });

  test("junk, forged proofs, large notes and other versions are dropped at the rendezvous and at a rank's listener", async () => {
    const { listeners, finish } = await halfOpenJob();
    const forged = setup({ challenge: 'c', hello: { rank: 1, size: 2, purpose: 'data' }, proof: '0'.repeat(64) });
    const attempts = [
      'GET / HTTP/1.1\r\n'.repeat(9),
      forged,
      setup({}),
      setup([null]),
      setup({ a: 'a'.repeat(5000) }),
      forged.with(4, 2),
    ];
    for (const { port } of listeners) {
      for (const bytes of attempts) await (await stranger(port, bytes)).dropped;
    }
    await finish();
  });

  test('a silent or slow client is dropped after 30 seconds', async () => {
    const { port, finish } = await halfOpenJob();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const [silent, slow] = [await stranger(port), await stranger(port, 'CC')];
    vi.advanceTimersByTime(29_000);
    slow.socket.write('L');
    await sleep(50);
    expect([silent.socket.closed, slow.socket.closed]).toEqual([false, false]);
    vi.advanceTimersByTime(1000);
    await Promise.all([silent.dropped, slow.dropped]);
    vi.useRealTimers();
    await finish();
  });

  test('a crowd of silent clients is capped, oldest out first, and the job still starts', async () => {
    const { port, finish } = await halfOpenJob();
    const crowd = [];
    for (let index = 0; index < 300; index++) crowd.push(await stranger(port));
    await Promise.all(crowd.slice(0, 42).map(({ dropped }) => dropped));
    expect(crowd.filter(({ socket }) => !socket.closed)).toHaveLength(258);
    await finish();
  });

  test('a rank of another job, or one with another idea of TLS, is told why it is refused', async () => {
    const { start, finish } = await halfOpenJob();
    expect(await start(1, { token: 'other' })).toMatchObject(failure('RENDEZVOUS', 'tokens differ'));
    expect(await start(1, { tls: true })).toMatchObject(failure('RENDEZVOUS', 'does not use TLS. Set CCL_TLS'));
    await finish();
  });

  test.each([
    ['has no token', [setup({ challenge: 'c' }), setup({ proof: '0'.repeat(64) })], "does not have this job's token"],
    ['has another version', [setup({ challenge: 'c' }).with(4, 2)], 'wire version 2'],
  ])('a rank does not join a rendezvous that %s', async (_, frames, cause) => {
    const { port, start } = await jobOf(2, { token: 'secret' });
    const impostor = createServer((socket) =>
      socket
        .on('error', () => {})
        .resume()
        .write(Buffer.concat(frames)),
    );
    await once(impostor.listen(port, '127.0.0.1'), 'listening');
    expect(await start(1)).toMatchObject(failure('RENDEZVOUS', cause));
    impostor.close();
  });
});

test("another user cannot open a job's shared memory", async (context) => {
  const asNobody = ['--reuid', '65534', '--regid', '65534', '--clear-groups'];
  needs(context, 'the right to change user', `setpriv ${asNobody.join(' ')} true`);
  const processes = await startJob(2, 'loop', [10, 60_000], { CCL_TRANSPORT: 'shm' });
  await nextOfAll(processes);
  const { path } = descriptors(processes[0].child.pid).find(({ target }) => target.includes('memfd:ccl'));
  expect(execFileSync('head', ['-c', '1', path])).toHaveLength(1);
  expect(
    `${spawnSync('setpriv', [...asNobody, 'head', '-c', '1', path], { env: { LC_ALL: 'C', PATH: process.env.PATH } }).stderr}`,
  ).toContain('Permission denied');
});

describe('with tls', () => {
  const secret = 'attack at dawn! ';
  const tell = async (comm) => [
    await comm.broadcastObject(secret.repeat(5000)),
    await comm.allGatherObject(secret),
    comm.info.engine,
  ];

  test.each([true, false])('set to %s, what an eavesdropper can read is to match', async (tls) => {
    const streams = await tapConnections();
    const results = await run(tcp({ ranks: 2, engine: tls ? 'auto' : 'portable', tls }), tell);
    expect(results).toEqual(new Array(2).fill([secret.repeat(5000), [secret, secret], 'portable']));
    const readable = (text) => streams.filter(({ bytes }) => bytes().includes(text)).length;
    expect([readable(secret), readable('"machine"')]).toEqual(tls ? [0, 0] : [2, 4]);
  });

  test.each(['control', 'data'])('bytes slipped into a %s connection end the job', async (purpose) => {
    const streams = await tapConnections();
    const outcomes = await runSettled(tcp({ ranks: 2, tls: true }), (comm) => {
      const record = Buffer.concat([Buffer.of(23, 3, 3, 0, 40), Buffer.alloc(40)]);
      if (comm.rank === 0) streams.find(({ bytes }) => bytes().includes(`"purpose":"${purpose}"`)).to.write(record);
      return comm.allGatherV(new Float32Array(100_000));
    });
    expect(outcomes.map(({ reason }) => reason?.code)).toEqual(['PEER_LOST', 'PEER_LOST']);
  });

  test('a server with a certificate in place of the key is refused', async (context) => {
    needs(context, 'openssl', 'openssl version');
    const request = 'req -x509 -newkey ed25519 -nodes -subj /CN=localhost -keyout - -out -'.split(' ');
    const pem = execFileSync('openssl', request, { stdio: ['ignore', 'pipe', 'ignore'] });
    const server = createTlsServer({ key: pem, cert: pem }, (socket) => socket.on('error', () => {}));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const socket = connect(server.address().port, '127.0.0.1');
    await expect(encryptAsClient(socket, Buffer.alloc(32))).rejects.toThrow(/certificate/);
    server.close();
  });

  test('a rank that lacks it is named, under a launcher too', async () => {
    const onRank1 = ['sh', '-c', 'CCL_TLS=$CCL_RANK exec "$@"', 'sh'];
    for (const error of await nextOfAll(await startJob(2, 'sum', [], {}, onRank1)))
      expect(error).toMatchObject(failure('RENDEZVOUS', 'tls settings differ: false on rank 0, true on rank 1', [1]));
  });

  test.each([
    [{ ranks: 2, engine: 'native' }, 'UNAVAILABLE', "rules out engine 'native'"],
    [{ ranks: 2, transport: 'shm' }, 'UNAVAILABLE', "rules out transport 'shm'"],
    [{ rank: 0, size: 2, address: '10.77.0.1:29400' }, 'RENDEZVOUS', 'Set CCL_TOKEN'],
    [{ ranks: 2, tls: 'yes' }, 'INVALID_ARGUMENT', 'tls must be one of true, false'],
  ])('%j is refused', (options, code, cause) =>
    expect(tcp({ tls: true, ...options }).open()).rejects.toMatchObject(failure(code, cause)),
  );

  test('three ranks pass the suite', async () => {
    for (const { run } of conformance({ backend: tcp({ ranks: 3, tls: true }), ranks: 3, runs: 20 })) await run();
  });
});
