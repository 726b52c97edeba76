import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { hostLocalJob } from '@ccl/tcp-backend/launcher';
import type { Job } from './job.js';
import { Network } from './network.js';
import type { Report } from './report.js';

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
  readonly child: ChildProcess;
  readonly running: Promise<unknown>;
  readonly ended: Promise<unknown>;

  constructor(job: Job, wrapper: readonly string[], env: Record<string, string>) {
    const script = fileURLToPath(import.meta.resolve('./rank.js'));
    // A stopped rank could not otherwise end by itself, were this process to die.
    const [command, ...args] = [
      ...wrapper,
      'setpriv',
      '--pdeathsig',
      'KILL',
      process.execPath,
      script,
      JSON.stringify(job),
    ];
    const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ['pipe', 'pipe', 'inherit'] });
    const lines = createInterface({ input: child.stdout }).on('line', (line) =>
      this.fate.reports.push(JSON.parse(line)),
    );
    this.child = child;
    this.ended = once(child, 'close').then(([status, signal]) => (this.fate.status = signal ?? status));
    this.running = Promise.race([once(lines, 'line'), this.ended]);
  }
}

/** Starts a job's processes, brings its faults about, and collects what the ranks say. They record into `folder`. */
export async function runTrial(job: Job, folder: string): Promise<Trial> {
  using network = job.hosts && (await Network.create(Math.max(...job.hosts) + 1));
  const local = network ? undefined : await hostLocalJob(job.ranks);
  const shared = {
    CCL_WORLD_SIZE: `${job.ranks}`,
    CCL_ADDRESS: `${network?.addressOf(0)}:29400`,
    CCL_TOKEN: randomUUID(),
  };
  const ranks = Array.from({ length: job.ranks }, (_, rank) => {
    const wrapper = network?.enter(job.hosts?.[rank] ?? 0) ?? [];
    return new Rank(job, wrapper, {
      CCL_RECORD: folder,
      ...(local?.environment(rank) ?? { ...shared, CCL_RANK: `${rank}` }),
    });
  });
  let hung = false;
  const timer = setTimeout(() => {
    hung = true;
    for (const { child } of ranks) child.kill('SIGKILL');
  }, PATIENCE_MS);
  try {
    await Promise.all(ranks.map(({ running }) => running));
    const frozen = await inflict(job, ranks, network);
    for (const { child } of ranks) child.stdin?.destroy();
    await Promise.all(ranks.filter((rank) => !frozen.includes(rank)).map(({ ended }) => ended));
    for (const { child } of frozen) child.kill('SIGCONT');
    await Promise.all(frozen.map(({ ended }) => ended));
    return { hung, fates: ranks.map(({ fate }) => fate) };
  } finally {
    clearTimeout(timer);
    for (const { child } of ranks) child.kill('SIGKILL');
    await local?.close();
  }
}

/** Gives the ranks that are left frozen. */
async function inflict(job: Job, ranks: readonly Rank[], network: Network | undefined): Promise<Rank[]> {
  const frozen: Rank[] = [];
  const effects: Promise<unknown>[] = [];
  for (const fault of job.faults) {
    if ('afterMs' in fault) await sleep(fault.afterMs);
    if (fault.kind === 'loss') network?.lose(fault.percent);
    else if (fault.kind === 'partition') network?.partition(fault.side);
    else if (fault.kind === 'reset') {
      const others = [...new Set(job.hosts)].filter((host) => !fault.side.includes(host));
      for (const host of fault.side) network?.reset(host, others);
    } else if (fault.kind === 'kill') {
      const { child, fate, ended } = ranks[fault.rank];
      child.kill('SIGKILL');
      fate.killedAt = Date.now();
      effects.push(ended);
    } else if (fault.kind === 'stop') {
      const { child } = ranks[fault.rank];
      child.kill('SIGSTOP');
      if (fault.forMs === undefined) frozen.push(ranks[fault.rank]);
      else effects.push(sleep(fault.forMs).then(() => child.kill('SIGCONT')));
    }
  }
  await Promise.all(effects);
  return frozen;
}
