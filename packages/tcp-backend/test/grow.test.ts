import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { hostLocalJob } from '@ccl/tcp-backend/launcher';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { dial } from '../src/bootstrap/dial.js';
import { Mesh } from '../src/bootstrap/mesh.js';
import { PROTOCOL } from '../src/bootstrap/negotiation.js';
import { Home } from '../src/growth/home.js';
import * as source from '../src/index.js';
import { failure, sum } from './support/jobs.js';
import { environmentOf, freePort, LINKS, nextOfAll, startProgram } from './support/processes.js';

const WAYS = [
  ...Object.entries(LINKS).map(([name, link]) => [name, environmentOf(link), 'tcp']),
  ['TLS', { CCL_TLS: '1' }, 'tcp'],
  ["CUDA's stand-in", {}, 'cuda'],
];

describe.each(['a launcher', 'no launcher'])('under %s', (launcher) => {
  test.each(WAYS)('over %s, rank 0, a newcomer and another are killed and replaced', async (_, env, backend) => {
    const job = launcher === 'a launcher' ? await hostLocalJob(3) : undefined;
    onTestFinished(() => job?.close());
    const [port, unused] = [await freePort(), await freePort()];
    const start = (variables) => startProgram('heal', ['3', backend], { ...env, ...variables });
    const ranks = [0, 1, 2].map((rank) =>
      start(job?.environment(rank) ?? { CCL_RANK: rank, CCL_WORLD_SIZE: 3, CCL_ADDRESS: `127.0.0.1:${port}` }),
    );
    await nextOfAll(ranks);
    for (const [victim, worldRanks, localRanks] of [
      [0, [1, 2, 3], [1, 2, 0]],
      [2, [1, 2, 4], [1, 2, 0]],
      [1, [1, 4, 5], [1, 0, 2]],
    ]) {
      ranks.splice(victim, 1)[0].child.kill('SIGKILL');
      const byHand = { CCL_JOIN: '1', CCL_ADDRESS: `127.0.0.1:${unused}, 127.0.0.1:${port}` };
      ranks.push(start(job?.newcomer().environment ?? byHand));
      const sums = [worldRanks.reduce((a, b) => a + b)];
      expect(await nextOfAll(ranks)).toEqual(localRanks.map((localRank) => ({ worldRanks, sums, localRank })));
    }
    ranks[1].child.kill('SIGUSR2');
    expect(await nextOfAll(ranks)).toEqual(new Array(3).fill({ violations: [] }));
    expect(await Promise.all(ranks.map(({ exited }) => exited))).toEqual([0, 0, 0]);
  });
});

/** Two members in this process, which call `grow` until they are stopped or it admits someone. */
async function hosting(members = 2, options = {}) {
  const port = await freePort();
  const shared = { address: `127.0.0.1:${port}`, token: 'secret' };
  let goesOn = true;
  const program = async (first) => {
    let comm = first;
    while (comm === first && (await comm.agree(goesOn))) comm = await sleep(5).then(() => comm.grow(options));
    return sum(comm);
  };
  const ranks = Array.from({ length: members }, (_, rank) => run(tcp({ ...shared, rank, size: members }), program));
  const join = (own = {}, backend = tcp) =>
    run(backend({ ...shared, join: true, ...own }), sum).then(
      ([total]) => total,
      (error) => error,
    );
  const call = async (hello) => {
    for (;;) {
      const credentials = { token: 'secret', tls: false };
      const outcome = await dial(
        { host: '127.0.0.1', port },
        credentials,
        () => hello,
        new AbortController().signal,
      ).catch((error) => error);
      if (!(outcome instanceof Error) || outcome.code === 'RENDEZVOUS') return outcome;
      await sleep(20);
    }
  };
  const stop = async () => {
    goesOn = false;
    return (await Promise.all(ranks)).flat();
  };
  return { port, join, call, stop };
}

test('a job of one rank grows', async () => {
  const { join, stop } = await hosting(1);
  expect([await join(), await stop()]).toEqual([3, [3]]);
});

test('strangers are refused, and disturb neither the members nor the next newcomer', async () => {
  const { port, join, call, stop } = await hosting();
  expect(await call({ join: true, protocol: 1 })).toMatchObject(failure('RENDEZVOUS', 'same release'));
  const [mute, unanswering] = [connect(port, '127.0.0.1'), await call({ join: true, protocol: PROTOCOL })];
  onTestFinished(() => void [mute, unanswering.socket].map((socket) => socket.destroy()));
  await once(mute, 'data');
  expect(await join({ token: 'guess' })).toMatchObject(failure('RENDEZVOUS', 'tokens differ'));
  expect(await join({ tls: true })).toMatchObject(failure('RENDEZVOUS', 'does not use TLS'));
  expect(await join({ tuning: { version: 1, tileBytes: 4096 } })).toMatchObject(failure('RENDEZVOUS', 'tuning'));
  const oldSelf = await join({ join: false, rank: 1, size: 2, timeoutMs: 300 });
  expect(oldSelf).toMatchObject({ code: 'RENDEZVOUS' });
  expect([await join(), await stop()]).toEqual([6, [6, 6]]);
});

test.each(['ends', 'falls silent'])('a newcomer that %s once it is invited fails nobody', async (how) => {
  const { join, call, stop } = await hosting();
  const channel = await call({ join: true, protocol: PROTOCOL });
  while (!(await channel.receive()).summons) channel.send({ pong: true });
  if (how === 'ends') channel.socket.destroy();
  expect([await join(), await stop()]).toEqual([6, [6, 6]]);
});

test.each([
  ['asks again after one meeting', 1, 6, [6, 6]],
  ['gives up after two meetings', 2, failure('RENDEZVOUS', 'did not finish connecting'), [3, 3]],
])('a newcomer %s in which its links were never made', async (_, meetings, outcome, sums) => {
  const { join, stop } = await hosting();
  const linking = vi.spyOn(Mesh.prototype, 'connect');
  onTestFinished(() => linking.mockRestore());
  for (let meeting = 0; meeting < meetings; meeting++) linking.mockReturnValueOnce(new Promise(() => {}));
  expect([await join({}, source.tcp), await stop()]).toMatchObject([outcome, sums]);
  expect(linking).toHaveBeenCalledTimes(2);
});

test('a newcomer whose meetings fail until its deadline is told why they did', async () => {
  const { join, stop } = await hosting();
  const attending = vi.spyOn(Home.prototype, 'attend').mockRejectedValue(new Error('a member is out of reach'));
  onTestFinished(() => attending.mockRestore());
  const refusal = failure('RENDEZVOUS', '3000 ms: it was invited, but the meeting failed: a member is out of reach');
  expect([await join({ timeoutMs: 3000 }, source.tcp), await stop()]).toMatchObject([refusal, [3, 3]]);
});

test('a newcomer that nobody admits is told, at its deadline or when the job ends', async () => {
  const { join, call, stop } = await hosting(2, { size: 2 });
  (await call({ join: true, protocol: PROTOCOL })).socket.destroy();
  const patient = join();
  expect(await join({ timeoutMs: 1500 })).toMatchObject(failure('RENDEZVOUS', 'within 1500 ms: no call of grow'));
  expect([await stop(), await patient]).toMatchObject([[3, 3], failure('RENDEZVOUS', 'the job ended')]);
});
