// The checks come in order of importance, since the last ones get only the time that the others have left.

import { acrossGpus, acrossProcesses, inOneProcess } from './benchmarks.js';
import { addRow, finish, isStandIn, record, skip } from './report.js';
import { runTask } from './tasks.js';
import type { Task } from './worker.js';

async function check(name: string, task: Omit<Task, 'isStandIn'>, seconds: number) {
  const lines = await runTask({ ...task, isStandIn }, seconds);
  record(name, lines);
  return lines;
}

const gpus = (await runTask({ check: 'count', isStandIn, ranks: 1, gpus: true }, 15))?.[0]?.gpus ?? 0;

await check('conformance, 4 ranks on one GPU', { check: 'conformance', ranks: 4 }, 45);
await check('conformance, 2 processes over IPC', { check: 'conformance', ranks: 2, processes: true }, 80);
await check('graphs, streams, pinned arrays and tensors', { check: 'scenes', ranks: 2 }, 20);
await check('the same but graphs, 2 processes', { check: 'scenes', ranks: 2, processes: true }, 20);
const killed = await check('a killed process, and shrink', { check: 'kill', ranks: 3, processes: true }, 30);
const hasDrained = killed?.find((line) => line.hasDrained !== undefined)?.hasDrained;
if (hasDrained !== undefined)
  addRow(
    'the streams that waited for it',
    'seen',
    hasDrained ? 'they have drained' : 'they still wait, so nothing is freed',
  );

await inOneProcess();
await acrossProcesses();
if (gpus > 1) {
  await check(`a sample, ${gpus} GPUs in one process`, { check: 'sample', ranks: gpus, gpus: true }, 30);
  await check(
    `a sample, a process for each of ${gpus} GPUs`,
    { check: 'sample', ranks: gpus, gpus: true, processes: true },
    30,
  );
  await acrossGpus(gpus);
} else skip('several GPUs, and NCCL', `the host offers ${gpus}`);

const sanitizer = ['compute-sanitizer', '--error-exitcode', '1'];
const sanitized = isStandIn ? undefined : await runTask({ check: 'sample', isStandIn, ranks: 3 }, 40, sanitizer);
if (sanitized) record('compute-sanitizer', sanitized);
else skip('compute-sanitizer', 'it is not on the PATH');

for (const ranks of [2, 8]) await check(`conformance, ${ranks} ranks on one GPU`, { check: 'conformance', ranks }, 45);
await check(
  'conformance, 2 processes over TCP',
  { check: 'conformance', ranks: 2, processes: true, transport: 'tcp' },
  80,
);

process.exitCode = finish();
