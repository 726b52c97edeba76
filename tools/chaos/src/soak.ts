import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { wholeNumber } from './flags.js';
import type { SoakNews } from './soak-rank.js';

/** A job that takes longer than this over anything has hung. */
const PATIENCE_MS = 60_000;
/** Memory is first measured after this many, once the code has been compiled. */
const WARM_UP_REPLACEMENTS = 50;

const flags = new Command('soak')
  .description('train under ccl run --restart while a random rank is killed again and again, and check every step')
  .option('-n, --ranks <count>', 'how many ranks', wholeNumber, 4)
  .option('--seconds <count>', 'for how long', wholeNumber, 3600)
  .option('--replacements <count>', 'stop after this many', wholeNumber, 999_999)
  .option('--every <ms>', 'the mean time from one kill to the next', wholeNumber, 3000)
  .option('--keep-one', 'never kill the last of the first ranks, and compare what it holds early and at the end')
  .parse()
  .opts<{ ranks: number; seconds: number; replacements: number; every: number; keepOne?: boolean }>();

const [ccl, script] = ['@ccl/cli/bin', './soak-rank.js'].map((name) => fileURLToPath(import.meta.resolve(name)));
const args = [
  'run',
  '-n',
  flags.ranks,
  '--restart',
  flags.replacements,
  '--no-prefix',
  '--node-options=--expose-gc',
  script,
];
const launcher = spawn(process.execPath, [ccl, ...args.map(String)], { stdio: ['ignore', 'pipe', 'pipe'] });
const ended = once(launcher, 'close');
process.on('exit', () => launcher.kill());

/** By world rank, the processes that have started training and have not been killed. */
const pids = new Map<number, number>();
const [pauses, holdings, finished]: [number[], object[], number[]] = [[], [], []];
const totals = { replacements: 0, steps: 0, complaints: 0 };

createInterface({ input: launcher.stdout }).on('line', (line) => {
  const news: SoakNews = JSON.parse(line);
  totals.steps = Math.max(totals.steps, news.step);
  if (news.kind === 'started') pids.set(news.worldRank, news.pid);
  else if (news.kind === 'admitted') pauses.push(news.pauseMs);
  else if (news.kind === 'held') holdings.push({ replacements: totals.replacements, ...news.held });
  else finished.push(news.step);
});
createInterface({ input: launcher.stderr }).on('line', (line) => {
  if (/^ccl: rank \d+ was ended by SIGKILL, and rank \d+ replaces it$/.test(line)) return;
  totals.complaints++;
  console.error(line);
});

async function until(what: string, isDone: () => boolean): Promise<void> {
  for (const endMs = performance.now() + PATIENCE_MS; !isDone(); await sleep(10))
    if (performance.now() > endMs) throw new Error(`after ${totals.replacements} replacements, ${what}`);
}

const whole = () => until('the job does not become whole', () => pids.size === flags.ranks);

/** The old mesh closes in the background, and its memory goes back only after a collection and a turn of the event loop. */
async function measure(): Promise<void> {
  await whole();
  for (const _ of [0, 1]) {
    const { length } = holdings;
    await sleep(1500);
    process.kill(pids.get(flags.ranks - 1) as number, 'SIGHUP');
    await until('the rank that is kept does not answer', () => holdings.length > length);
  }
  holdings.splice(-2, 1);
}

await whole();
for (
  const endMs = performance.now() + 1000 * flags.seconds;
  performance.now() < endMs && totals.replacements < flags.replacements;
) {
  // Some kills come while the last victim is still being replaced.
  await sleep(2 * flags.every * Math.random());
  await until('too few ranks are training', () => pids.size > Math.max(1, flags.ranks - 2));
  const victims = [...pids].filter(([worldRank]) => !flags.keepOne || worldRank !== flags.ranks - 1);
  const [worldRank, pid] = victims[Math.floor(Math.random() * victims.length)];
  pids.delete(worldRank);
  process.kill(pid, 'SIGKILL');
  if (++totals.replacements === WARM_UP_REPLACEMENTS && flags.keepOne) await measure();
}
await (flags.keepOne ? measure() : whole());
process.kill([...pids.values()][0], 'SIGUSR2');
await until('the job does not end', () => launcher.exitCode !== null);
const [status] = await ended;

pauses.sort((a, b) => a - b);
const pauseAt = (share: number) => Math.round(pauses[Math.floor(share * (pauses.length - 1))]);
console.table([
  { ...totals, 'median pause (ms)': pauseAt(0.5), '99th percentile': pauseAt(0.99), longest: pauseAt(1) },
]);
if (holdings.length > 0) console.table(holdings);
const hasFinished = finished.length === flags.ranks && finished.every((step) => step === totals.steps);
process.exitCode = status === 0 && totals.complaints === 0 && hasFinished ? 0 : 1;
