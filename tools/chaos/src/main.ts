import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { wholeNumber } from './flags.js';
import { jobOf } from './job.js';
import { noticeOf, problemsIn, reportsOf } from './judge.js';
import { problemsInReplay } from './replay.js';
import { runTrial } from './trial.js';

const flags = new Command('chaos')
  .description(
    'run seeded random jobs of real processes and workers under faults, check how every call ends, and replay them (needs root)',
  )
  .option('--jobs <count>', 'how many jobs to run', wholeNumber, 20)
  .option('--seed <seed>', "the first job's seed; the others follow it", wholeNumber, 1)
  .option('--parallel <count>', 'how many to run at once', wholeNumber, 1)
  .option('--verbose', 'print every job and what its ranks said')
  .addHelpText('after', '\nExample:\n  npm run chaos -- --seed 17 --jobs 1 --verbose')
  .parse()
  .opts<{ jobs: number; seed: number; parallel: number; verbose?: boolean }>();

const seeds = Array.from({ length: flags.jobs }, (_, index) => flags.seed + index).values();
const totals = { jobs: 0, failed: 0, hung: 0, wrong: 0, calls: 0, errors: 0, admitted: 0 };
const notices: Record<string, number[]> = {};

async function runJobs(): Promise<void> {
  for (const seed of seeds) {
    const job = jobOf(seed);
    const folder = mkdtempSync(join(tmpdir(), 'ccl-chaos-'));
    const trial = await runTrial(job, folder);
    const [problems, notice] = [problemsIn(job, trial), noticeOf(job, trial)];
    if (problems.length === 0) problems.push(...(await problemsInReplay(job, trial, folder)));
    if (problems.length === 0) rmSync(folder, { recursive: true });
    const reports = trial.fates.flatMap((fate) => fate.reports);
    totals.jobs++;
    totals.failed += Number(problems.length > 0);
    totals.hung += Number(trial.hung);
    totals.wrong += reportsOf(reports, 'wrong').length;
    totals.errors += reportsOf(reports, 'error').length;
    totals.admitted += reportsOf(trial.fates.at(job.ranks)?.reports ?? [], 'running').length;
    for (const { calls } of reportsOf(reports, 'ended')) totals.calls += calls;
    if (notice) notices[notice.kind] = [...(notices[notice.kind] ?? []), notice.ms];
    if (problems.length === 0 && !flags.verbose) continue;
    console.log(JSON.stringify(job));
    for (const [rank, fate] of trial.fates.entries())
      for (const report of fate.reports) console.log(`  [${rank}] ${JSON.stringify(report)}`);
    for (const problem of problems) console.log(`  FAILED: ${problem}`);
    if (problems.length > 0) console.log(`  Its record is in ${folder}.`);
  }
}

await Promise.all(Array.from({ length: flags.parallel }, runJobs));
console.table([totals]);
for (const [kind, times] of Object.entries(notices)) {
  const sorted = times.toSorted((a, b) => a - b);
  console.log(
    `every rank knew of a ${kind} after ${sorted[sorted.length >> 1]} ms in the median job, and ${sorted.at(-1)} ms at worst`,
  );
}
process.exitCode = totals.failed > 0 ? 1 : 0;
