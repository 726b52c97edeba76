import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { failure, jobOf, setup } from './support/jobs.js';
import { needs } from './support/needs.js';
import { freePort, nextOfAll, startJob, startProgram } from './support/processes.js';

const resultsOf = async (processes) => (await nextOfAll(processes)).map(({ result }) => result);
const onRank = (rank, command) => [
  'sh',
  '-c',
  `[ "$CCL_RANK" = ${rank} ] && { ${command} "$@"; exit; }; exec "$@"`,
  'sh',
];

async function serve(port, onConnection) {
  const server = createServer((socket) =>
    onConnection(
      socket.on('error', () => {}),
      server,
    ),
  ).listen(port, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
}

test('workers of node:cluster start', async () => {
  expect(await resultsOf([startProgram('starts', ['cluster', `127.0.0.1:${await freePort()}`])])).toEqual([[6, 6, 6]]);
});

test.each(['a launcher', 'hand'])(
  'in a job started by %s, a child is told at once that its rank is taken, until that has closed',
  async (how) => {
    const place = { CCL_WORLD_SIZE: 2, CCL_ADDRESS: `127.0.0.1:${await freePort()}` };
    const processes =
      how === 'hand'
        ? [0, 1].map((CCL_RANK) => startProgram('starts', ['child'], { ...place, CCL_RANK }))
        : await startJob(2, 'starts', ['child']);
    const taken = (rank) =>
      expect.stringMatching(`^RENDEZVOUS: another process \\(${processes[rank].child.pid}\\) is already rank ${rank}`);
    expect(await resultsOf(processes)).toEqual([0, 1].map((rank) => [[taken(rank), 3], 3]));
  },
);

test.each([
  ['timeout', /never arrived/],
  ['setting', /nowhere0/],
])('under a launcher, a rank joins after a first attempt has failed for its %s', async (cause, message) => {
  const folder = mkdtempSync(join(tmpdir(), 'ccl-retry-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const processes = await startJob(2, 'starts', ['retry', join(folder, 'go'), cause]);
  expect(await resultsOf(processes)).toEqual([[expect.stringMatching(message), 3], 3]);
});

describe("where a listener's backlog overflows", () => {
  test('a job of 48 ranks starts with a somaxconn of 4', async (context) => {
    needs(
      context,
      'root and iproute2',
      'unshare --net sh -c "ip link set lo up && echo 4 >/proc/sys/net/core/somaxconn"',
    );
    const cramped = [
      'unshare',
      '--net',
      'sh',
      '-c',
      'ip link set lo up && echo 4 >/proc/sys/net/core/somaxconn && exec "$@"',
      'sh',
    ];
    expect(await resultsOf([startProgram('starts', ['many', 48], {}, cramped)])).toEqual([(48 * 49) / 2]);
  });

  test('a rank calls again if it is reset or never greeted', async () => {
    const [{ port, start }, relay] = [await jobOf(2), await freePort()];
    const fates = [(socket) => socket.resetAndDestroy(), (socket) => socket.resume()];
    await serve(relay, (socket) =>
      (fates.shift() ?? (() => socket.pipe(connect(port, '127.0.0.1')).pipe(socket)))(socket),
    );
    expect(await Promise.all([start(0), start(1, { address: `127.0.0.1:${relay}` })])).toEqual([3, 3]);
  });
});

describe('CCL_PORTS', () => {
  test('has the only ports that a job needs to be open', async (context) => {
    needs(context, 'root, iproute2 and nftables', 'unshare --net nft add table ip probe');
    const rules =
      'add table ip wall; add chain ip wall in { type filter hook input priority 0; }; add rule ip wall in tcp flags == syn tcp dport != 30000-30003 reject';
    const job = 'for rank in 0 1 2; do CCL_RANK=$rank "$@" & done; wait';
    const walled = ['unshare', '--net', 'sh', '-c', `set -e; ip link set lo up; nft '${rules}'; ${job}`, 'sh'];
    const { next } = startProgram(
      'starts',
      ['once'],
      { CCL_WORLD_SIZE: 3, CCL_PORTS: '30000-30003', CCL_TIMEOUT_MS: 60_000 },
      walled,
    );
    expect(await resultsOf([{ next }, { next }, { next }])).toEqual([6, 6, 6]);
  });

  test('that has too few says how many it takes', async () => {
    const results = await resultsOf(await startJob(2, 'starts', ['once'], { CCL_PORTS: `${await freePort()}` }));
    expect(results).toEqual(
      new Array(2).fill(expect.stringMatching(/every port of CCL_PORTS is in use .* one for each rank/)),
    );
  });
});

describe('a refusal that does not prove the token', () => {
  const refuse = (socket) =>
    socket.resume().end(Buffer.concat([setup({ challenge: 'c' }), setup({ refused: 'go \x1b[2Jaway' })]));

  test('is printed at once, and the rank joins once its job has the port', async () => {
    const [{ port, start }, warn] = [await jobOf(2), vi.spyOn(process, 'emitWarning').mockReturnValue()];
    onTestFinished(() => warn.mockRestore());
    const stranger = createServer((socket) => refuse(socket.on('error', () => {}))).listen(port, '127.0.0.1');
    const second = start(1);
    await expect.poll(() => warn.mock.calls).toEqual([[expect.stringContaining('"go \\u001b[2Jaway"'), 'CclWarning']]);
    stranger.close();
    expect(await Promise.all([start(0), second])).toEqual([3, 3]);
  });

  test('is the cause of failure if it goes on', async () => {
    const { port, start } = await jobOf(2);
    let refusals = 0;
    await serve(port, (socket) => refuse(socket, refusals++));
    expect(await start(1)).toMatchObject(failure('RENDEZVOUS', 'it refused this rank: "go'));
    expect(refusals).toBeGreaterThan(3);
  });
});

describe('where auto has to take a slower way, rank 0 says so once', () => {
  const warningsOf = async (wrapper, env = {}) => {
    const reports = await nextOfAll(await startJob(3, 'starts', ['twice'], env, wrapper));
    expect(reports.map(({ result }) => result)).toEqual(new Array(3).fill([6, 6]));
    return reports.map(({ warnings }) => warnings);
  };
  const only = (text) => [[expect.stringMatching(text)], [], []];
  const noLargeFiles = onRank(1, 'ulimit -f 100;');

  test('for a low limit on file size', async () => {
    expect(await warningsOf(noLargeFiles)).toEqual(only(/rank 1 has none: cannot size .*"ulimit -f unlimited"/));
  });

  test('for another PID namespace', async (context) => {
    needs(context, 'the right to make a PID namespace', 'unshare --pid --mount-proc --fork true');
    const apart = onRank(2, 'unshare --pid --mount-proc --kill-child');
    expect(await warningsOf(apart)).toEqual(only(/another PID namespace than that of rank 0 holds rank 2. Give/));
  });

  test('for an addon that does not load', async () => {
    expect(await warningsOf(onRank(1, 'NODE_OPTIONS=--no-addons'))).toEqual(
      only(/portable engine.*on rank 1 the native addon cannot be loaded.*ccl build/),
    );
  });

  test('and not where that way was asked for, or nothing is amiss', async () => {
    for (const [wrapper, env] of [
      [noLargeFiles, { CCL_TRANSPORT: 'tcp' }],
      [noLargeFiles, { CCL_ENGINE: 'portable' }],
      [[], {}],
    ])
      expect(await warningsOf(wrapper, env)).toEqual([[], [], []]);
  });
});
