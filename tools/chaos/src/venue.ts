// Where a job's ranks run: as processes under a launcher, as processes in network namespaces, or as workers.

import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import { hostLocalJob } from '@ccl/tcp-backend/launcher';
import { threadJob } from '@ccl/thread-backend';
import type { Job } from './job.js';
import type { Network } from './network.js';

const SCRIPT = fileURLToPath(import.meta.resolve('./rank.js'));

/** A rank's process or worker. */
export interface Runner {
  /** Its exit status or signal. */
  readonly ended: Promise<number | string>;
  /** A worker can only be killed. */
  signal(name: 'SIGKILL' | 'SIGSTOP' | 'SIGCONT'): void;
  release(): void;
}

export interface Venue {
  /** The rank after the job's last is its newcomer. */
  start(rank: number, onLine: (line: string) => void): Runner;
  close?(): Promise<void>;
}

const argumentsOf = (job: Job, rank: number) => [JSON.stringify(job), rank === job.ranks ? 'newcomer' : 'founder'];

function startProcess(
  args: readonly string[],
  wrapper: readonly string[],
  env: object,
  onLine: (line: string) => void,
): Runner {
  // A stopped rank could not otherwise end by itself, were this process to die.
  const [command, ...rest] = [...wrapper, 'setpriv', '--pdeathsig', 'KILL', process.execPath, SCRIPT, ...args];
  const child = spawn(command, rest, { env: { ...process.env, ...env }, stdio: ['pipe', 'pipe', 'inherit'] });
  createInterface({ input: child.stdout }).on('line', onLine);
  return {
    ended: once(child, 'close').then(([status, signal]) => signal ?? status),
    signal: (name) => child.kill(name),
    release: () => child.stdin.destroy(),
  };
}

async function underLauncher(job: Job, env: object): Promise<Venue> {
  const local = await hostLocalJob(job.ranks);
  return {
    start(rank, onLine) {
      const own = rank < job.ranks ? local.environment(rank) : local.newcomer().environment;
      const runner = startProcess(argumentsOf(job, rank), [], { ...env, ...own }, onLine);
      runner.ended.then(() => local.exited(rank));
      return runner;
    },
    close: () => local.close(),
  };
}

function inNamespaces(job: Job, env: object, network: Network): Venue {
  const { hosts = [], ranks } = job;
  const addresses = [...new Set(hosts)].map((host) => network.addressOf(host));
  const shared = { ...env, CCL_TOKEN: randomUUID() };
  return {
    start(rank, onLine) {
      const own =
        rank < ranks
          ? { CCL_RANK: rank, CCL_WORLD_SIZE: ranks, CCL_ADDRESS: `${addresses[0]}:29400` }
          : { CCL_JOIN: 1, CCL_ADDRESS: `${addresses}:29400` };
      return startProcess(argumentsOf(job, rank), network.enter(hosts[rank]), { ...shared, ...own }, onLine);
    },
  };
}

function onThreads(job: Job, env: object): Venue {
  const { handles, newcomers, lost } = threadJob({ ranks: job.ranks, newcomers: 1, heapBytes: '256M' });
  return {
    start(rank, onLine) {
      const workerData = handles[rank] ?? newcomers[0];
      const worker = new Worker(SCRIPT, {
        argv: argumentsOf(job, rank),
        workerData,
        env: { ...process.env, ...env },
        stdin: true,
      });
      worker
        .on('message', onLine)
        .on('error', console.error)
        .on('exit', () => lost(rank));
      return {
        ended: new Promise((resolve) => worker.on('exit', resolve)),
        signal: (name) => name === 'SIGKILL' && worker.terminate(),
        release: () => worker.stdin?.end(),
      };
    },
  };
}

/** Its ranks record into `folder`. */
export async function venueOf(job: Job, folder: string, network: Network | undefined): Promise<Venue> {
  const env = { CCL_RECORD: folder };
  if (job.options === 'threads') return onThreads(job, env);
  return network ? inNamespaces(job, env, network) : underLauncher(job, env);
}
