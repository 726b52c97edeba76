import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Job } from './job.js';
import { Network } from './network.js';
import type { Report } from './report.js';
import { type Runner, type Venue, venueOf } from './venue.js';

/** A job that takes longer than this has hung. */
const PATIENCE_MS = 90_000;

/** What became of one rank. */
export interface Fate {
  readonly reports: Report[];
  /** Its exit status or signal. */
  status?: number | string;
  killedAt?: number;
}

export interface Trial {
  readonly hung: boolean;
  readonly fates: readonly Fate[];
}

class Rank {
  readonly fate: Fate = { reports: [] };
  readonly runner: Runner;
  /** Each resolves once the rank has said so, or has ended. */
  readonly calling: Promise<unknown>;
  readonly running: Promise<unknown>;
  readonly ended: Promise<unknown>;

  constructor(venue: Venue, rank: number) {
    const news = new EventEmitter();
    this.runner = venue.start(rank, (line) => {
      const report: Report = JSON.parse(line);
      this.fate.reports.push(report);
      if (report.kind !== 'error') news.emit(report.kind);
    });
    this.ended = this.runner.ended.then((status) => (this.fate.status = status));
    this.calling = Promise.race([once(news, 'calling'), this.ended]);
    this.running = Promise.race([once(news, 'running'), this.ended]);
  }
}

/** Starts a job's ranks, brings its faults about, and collects what the ranks say. They record into `folder`. */
export async function runTrial(job: Job, folder: string): Promise<Trial> {
  using network = job.hosts && (await Network.create(Math.max(...job.hosts) + 1));
  const venue = await venueOf(job, folder, network);
  const ranks = Array.from({ length: job.ranks }, (_, rank) => new Rank(venue, rank));
  let hung = false;
  const timer = setTimeout(() => {
    hung = true;
    for (const { runner } of ranks) runner.signal('SIGKILL');
  }, PATIENCE_MS);
  try {
    await Promise.all(ranks.map(({ running }) => running));
    const frozen = await inflict(job, ranks, venue, network);
    const awake = ranks.filter((rank) => !frozen.includes(rank));
    await Promise.all(awake.map(({ running }) => running));
    for (const { runner } of ranks) runner.release();
    await Promise.all(awake.map(({ ended }) => ended));
    for (const { runner } of frozen) runner.signal('SIGCONT');
    await Promise.all(frozen.map(({ ended }) => ended));
    return { hung, fates: ranks.map(({ fate }) => fate) };
  } finally {
    clearTimeout(timer);
    for (const { runner } of ranks) runner.signal('SIGKILL');
    await venue.close?.();
  }
}

/** Adds any newcomer to `ranks`, and gives those that are left frozen. */
async function inflict(job: Job, ranks: Rank[], venue: Venue, network: Network | undefined): Promise<Rank[]> {
  const frozen: Rank[] = [];
  const effects: Promise<unknown>[] = [];
  for (const fault of job.faults) {
    if ('afterMs' in fault) await sleep(fault.afterMs);
    if (fault.kind === 'loss') network?.lose(fault.percent);
    else if (fault.kind === 'join') await ranks[ranks.push(new Rank(venue, job.ranks)) - 1].calling;
    else if (fault.kind === 'partition') network?.partition(fault.side);
    else if (fault.kind === 'reset') {
      const others = [...new Set(job.hosts)].filter((host) => !fault.side.includes(host));
      for (const host of fault.side) network?.reset(host, others);
    } else if (fault.kind === 'kill') {
      const { runner, fate, ended } = ranks[fault.rank];
      runner.signal('SIGKILL');
      fate.killedAt = Date.now();
      effects.push(ended);
    } else if (fault.kind === 'stop') {
      const { runner } = ranks[fault.rank];
      runner.signal('SIGSTOP');
      if (fault.forMs === undefined) frozen.push(ranks[fault.rank]);
      else effects.push(sleep(fault.forMs).then(() => runner.signal('SIGCONT')));
    }
  }
  await Promise.all(effects);
  return frozen;
}
