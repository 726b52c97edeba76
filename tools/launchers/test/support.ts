import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { needs } from '../../../packages/tcp-backend/test/support/needs.js';

export const pathOf = (file) => fileURLToPath(new URL(file, import.meta.url));

/**
 * Runs a bash script under `isolate` or `with-slurm`, where `node "$JOB"` is the program. It gives the lines that the
 * ranks printed, by job and by rank.
 */
export async function runIsolated(context, script, machine = 'isolate') {
  needs(context, 'root and iproute2', 'unshare --net --pid --mount-proc --fork ip link set lo up');
  const child = spawn(pathOf(`../${machine}`), ['bash', '-ec', script], {
    env: { PATH: process.env.PATH, HOME: '/run/scratch', JOB: pathOf('programs/job.js'), CCL_TIMEOUT_MS: '60000' },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  context.onTestFinished(() => void child.kill('SIGKILL'));
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  const reports = (stdout.match(/\{.*?\}/g) ?? []).map((line) => JSON.parse(line));
  return { status, stderr, reports: reports.sort((a, b) => a.gathered[0] - b.gathered[0] || a.rank - b.rank) };
}

export const CCL_RUN = `node ${pathOf('../../cli/bin/ccl.js')} run`;

/** Each rank of a `ccl run` runs a shell command, which has no single quotes. */
export const insideCclRun = (ranks, command) => `${CCL_RUN} -n ${ranks} ${pathOf('programs/shell.js')} '${command}'`;

/** What a job prints whose ranks have these local ranks. */
export const reportsOf = (localRanks, argument = 0) =>
  localRanks.map((localRank, rank) => ({
    rank,
    size: localRanks.length,
    localRank,
    gathered: localRanks.map((_, other) => other + argument),
  }));

export function expectSuccess({ status, stderr, reports }, expected) {
  expect({ status, reports }, stderr).toEqual({ status: 0, reports: expected });
}

/** `launch(ranks)` is the command that starts them on one host, and `rank` the variable that numbers them. */
export function testOneHost({ launch, rank, check = () => {}, machine }) {
  test('runs the program on one host with no settings', async (context) => {
    check(context);
    expectSuccess(await runIsolated(context, `${launch(3)} node "$JOB"`, machine), reportsOf([0, 1, 2]));
  });

  test('runs a second job while the first is waiting for a rank', async (context) => {
    check(context);
    const holdRank1 = `until [ $${rank} = 0 ] || [ -e $SCRATCH/go ]; do sleep 0.05; done; node --title ccl-rank "$JOB" 100; exit`;
    const script = `
      ${launch(2)} sh -c '${holdRank1}' & first=$!
      until ss --listening --tcp --processes | grep -q '"ccl-rank"'; do
        kill -0 $first
        sleep 0.05
      done
      ${launch(2)} node "$JOB" 200
      touch $SCRATCH/go
      wait $first`;
    expectSuccess(await runIsolated(context, script, machine), [...reportsOf([0, 1], 100), ...reportsOf([0, 1], 200)]);
  });
}
