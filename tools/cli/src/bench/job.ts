import { writeFileSync } from 'node:fs';
import { type Backend, type Communicator, run } from '@ccl/core';
import { type TcpOptions, tcp } from '@ccl/tcp-backend';
import type { Variant } from '../operations.js';
import { checkRight, type Sweep, sweep, titleOf } from './sweep.js';

export interface Job extends Omit<Sweep, 'variants'>, Pick<TcpOptions, 'transport' | 'engine'> {
  readonly backend: 'tcp' | 'simulator' | 'cuda' | 'threads';
  readonly ranks?: number | undefined;
  readonly devices?: readonly number[] | undefined;
  readonly variants: readonly Omit<Variant, 'root'>[];
  readonly root: number | 'all';
  /** What rank 0 says first. */
  readonly notes: readonly string[];
  readonly html?: string | undefined;
}

async function backendOf({ backend, ranks = 1, devices, transport, engine }: Job): Promise<Backend> {
  if (backend === 'tcp') return tcp({ transport, engine });
  if (backend === 'simulator') return (await import('@ccl/inprocess')).simulator({ ranks });
  return (await import('@ccl/cuda-backend')).cuda({ devices, transport, engine });
}

/** What each rank does. */
export async function measureOn(comm: Communicator, job: Job) {
  for (const note of comm.rank === 0 ? job.notes : []) console[job.json ? 'error' : 'log'](`# ${note}`);
  const roots = job.root === 'all' ? [...comm.worldRanks.keys()] : [job.root];
  const variants = job.variants.flatMap((variant) => roots.map((root) => ({ ...variant, root })));
  return { rank: comm.rank, title: await titleOf(comm, job.operation), rows: await sweep(comm, { ...job, variants }) };
}

/** `local` is given each rank that starts on this thread. */
async function measureAll(job: Job, local: number[]): Promise<Awaited<ReturnType<typeof measureOn>>[]> {
  if (job.backend === 'threads') {
    const { runThreads } = await import('@ccl/thread-backend');
    return runThreads(new URL('./bench/thread.js', import.meta.url), { ranks: job.ranks, heapBytes: '3G', data: job });
  }
  return run(await backendOf(job), (comm) => {
    local.push(comm.rank);
    return measureOn(comm, job);
  });
}

/** Runs this process's ranks of a benchmark, and gives its exit status. */
export async function runJob(job: Job): Promise<number> {
  const local: number[] = [];
  try {
    const [{ rank, title, rows }] = await measureAll(job, local);
    // A launcher ends the job when any rank fails, and would cut the report short.
    if (rank > 0) return 0;
    if (job.html) writeFileSync(job.html, (await import('./page.js')).pageOf(title, rows));
    checkRight(rows);
    return 0;
  } catch (error) {
    // Every rank has the same error, so once the job has started, only rank 0 tells it.
    if ((local[0] ?? 0) === 0) console.error(`ccl bench: ${(error as Error).message}`);
    return 1;
  }
}
