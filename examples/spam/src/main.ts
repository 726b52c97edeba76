import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { type Backend, CclError, run } from '@ccl/core';
import { cuda } from '@ccl/cuda-backend';
import { simulator } from '@ccl/inprocess';
import { runThreads } from '@ccl/thread-backend';
import { Presets, SingleBar } from 'cli-progress';
import { FEATURES, loadCorpus } from './corpus.js';
import { STEPS } from './model.js';
import { type TimedReport, train } from './train.js';
import { problemsWith } from './verdict.js';

const RANKS = 4;

type Training = (onStep: (done: number) => void) => Promise<TimedReport>;

function inThisProcess(backend: Backend): Training {
  return async (onStep) => {
    const shardOf = loadCorpus();
    const [report] = await run(backend, (comm) => train(comm, shardOf(comm.rank, comm.size), onStep));
    return report;
  };
}

const onThreads: Training = async (onStep) => {
  const progress = new BroadcastChannel('progress');
  progress.onmessage = ({ data }) => onStep(data);
  const reports = runThreads<TimedReport>(new URL('./thread.js', import.meta.url), {
    ranks: RANKS,
    data: progress.name,
  });
  return (await reports.finally(() => progress.close()))[0];
};

const gpu = cuda({ devices: new Array(RANKS).fill(0) });
const hasGpu = await run(gpu, () => {}).then(
  () => true,
  (error) => (error instanceof CclError && error.code === 'UNAVAILABLE' ? false : Promise.reject(error)),
);

function asProcesses(transport: string): Training {
  return async (onStep) => {
    const [ccl, script] = [import.meta.resolve('@ccl/cli/bin'), import.meta.resolve('./rank.js')].map((url) =>
      fileURLToPath(url),
    );
    const env = { ...process.env, CCL_TRANSPORT: transport };
    const job = spawn(process.execPath, [ccl, 'run', '-n', `${RANKS}`, script], {
      env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const closed = once(job, 'close');
    let report: TimedReport | undefined;
    for await (const line of createInterface({ input: job.stdout })) {
      const news: { done?: number; report?: TimedReport } = JSON.parse(line.slice('[0] '.length));
      if (news.done) onStep(news.done);
      report = news.report;
    }
    const [status] = await closed;
    if (status !== 0 || report?.transports.join() !== transport) throw new Error(`the job over ${transport} failed`);
    return report;
  };
}

const TRAININGS: Record<string, Training> = {
  [`${RANKS} ranks on the simulator`]: inThisProcess(simulator({ ranks: RANKS })),
  [`${RANKS} threads`]: onThreads,
  [`${RANKS} processes over TCP`]: asProcesses('tcp'),
  [`${RANKS} processes over shared memory`]: asProcesses('shm'),
  ...(hasGpu && { [`${RANKS} ranks on one GPU`]: inThisProcess(gpu) }),
};

console.log(`Training a spam classifier on the SpamAssassin corpus: ${FEATURES} weights, ${STEPS} steps.`);
const reports: TimedReport[] = [];
for (const [name, training] of Object.entries(TRAININGS)) {
  console.log(`\n${name}`);
  const bar = new SingleBar(
    { format: '  {bar} step {value} of {total}', stream: process.stdout, noTTYOutput: true },
    Presets.shades_classic,
  );
  bar.start(STEPS, 0);
  const report = await training((done) => bar.update(done)).finally(() => bar.stop());
  console.log(
    `  accuracy ${(100 * report.accuracy).toFixed(2)}% on ${report.heldOut} held-out messages, trained in ${report.seconds.toFixed(2)} s`,
  );
  console.log(`  SHA-256 ${report.sha256}`);
  reports.push(report);
}
const problems = problemsWith(reports);
console.log(`\n${problems.join(' ') || 'The models are the same, bit for bit.'}`);
process.exitCode = problems.length > 0 ? 1 : 0;
