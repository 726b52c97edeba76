import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { HOME } from './install.js';

export const COLLECTIVES = ['all_reduce', 'all_gather', 'reduce_scatter', 'broadcast', 'all_to_all'];

export interface Setting {
  /** A collective, or `programs`. */
  readonly operation: string;
  /** With `threads`, the peers are processes that share memory. */
  readonly transport: 'tcp' | 'shm' | 'threads';
  readonly ranks: number;
  /** The sizes of a collective in bytes, or the names of programs. */
  readonly cases: readonly (number | string)[];
  /** How many unrelated processes keep a core busy meanwhile. */
  readonly busy?: number;
  readonly rewrite: boolean;
}

interface Invocation {
  readonly command: readonly string[];
  readonly env?: NodeJS.ProcessEnv;
}

/** How to run a library, or undefined if it lacks the transport. */
export type Contender = (setting: Setting) => Invocation | undefined;

/** Huge pages, and memory that is never given back. It makes MPI two to three times as fast at 64 MiB. */
const TUNED = {
  GLIBC_TUNABLES: 'glibc.malloc.hugetlb=1:glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=4294967296',
};
const LONGEST_RUN_MS = 300_000;

const hasOwnCores = ({ ranks }: Setting) => ranks <= availableParallelism();
const driver = (name: string, { operation, cases }: Setting) =>
  operation === 'programs'
    ? [join(HOME, `${name}-programs`), ...cases.map(String)]
    : [join(HOME, `${name}-driver`), operation, ...cases.map(String)];

function mpirun(launcher: string, setting: Setting, bind = hasOwnCores(setting)): string[] {
  const placement = bind ? '--bind-to core' : '--oversubscribe --bind-to none --mca mpi_yield_when_idle 1';
  return [launcher, ...`--allow-run-as-root -np ${setting.ranks} ${placement}`.split(' ')];
}

function openMpi(name: string, launcher: string, sharedMemory: string): Contender {
  return (setting) => {
    const links = `--mca pml ob1 --mca btl ${setting.transport === 'tcp' ? 'tcp' : sharedMemory},self --mca btl_tcp_if_include lo`;
    return { command: [...mpirun(launcher, setting), ...links.split(' '), ...driver(name, setting)], env: TUNED };
  };
}

/** It never gives its core up, so with more ranks than cores a call takes it several time slices. */
const mpich: Contender = (setting) => {
  if (!hasOwnCores(setting)) return undefined;
  const flags = `-launcher fork -iface lo -hosts 127.0.0.1 -np ${setting.ranks} -bind-to core`;
  const links =
    setting.transport !== 'tcp'
      ? { MPIR_CVAR_CH4_NETMOD: 'ucx', UCX_TLS: 'sm,self', UCX_NET_DEVICES: 'lo' }
      : { MPIR_CVAR_NOLOCAL: '1', MPIR_CVAR_CH4_NETMOD: 'ofi', FI_PROVIDER: 'tcp', FI_TCP_IFACE: 'lo' };
  return {
    command: [join(HOME, 'mpich/bin/mpiexec'), ...flags.split(' '), ...driver('mpich', setting)],
    env: { ...TUNED, ...links },
  };
};

export const PEERS: Readonly<Record<string, Contender>> = {
  'Open MPI 5': openMpi('openmpi', join(HOME, 'openmpi/bin/mpirun'), 'sm'),
  'Open MPI 4': openMpi('openmpi4', 'mpirun.openmpi', 'vader'),
  'MPICH 5': mpich,
  // It has a second thread in each rank, so it is not pinned.
  Gloo: (setting) =>
    setting.transport === 'tcp' && COLLECTIVES.includes(setting.operation)
      ? { command: [...mpirun('mpirun.openmpi', setting, false), ...driver('gloo', setting)], env: TUNED }
      : undefined,
};

/** A bare socket, or a memory copy. */
export const limit: Contender = (setting) =>
  setting.operation === 'programs'
    ? undefined
    : openMpi('limit', 'mpirun.openmpi', 'vader')({ ...setting, transport: 'shm' });

const CCL = [process.execPath, fileURLToPath(import.meta.resolve('@ccl/cli/bin'))];

const scriptOf = (name: string) => fileURLToPath(new URL(`${name}.js`, import.meta.url));

/** ccl runs as a user would run it, with no tuning of the allocator. Programs are not even pinned to their cores. */
export const cclWith =
  (...flags: string[]): Contender =>
  (setting) => {
    const { operation, ranks, transport, cases, rewrite } = setting;
    const isThreads = transport === 'threads';
    if (operation === 'programs') {
      const script = [scriptOf('programs'), ...cases.map(String)];
      if (isThreads) return { command: [process.execPath, ...script, '--threads', `${ranks}`] };
      return {
        command: [...CCL, 'run', '-n', `${ranks}`, ...script],
        env: { CCL_TRANSPORT: transport, CCL_ENGINE: 'native' },
      };
    }
    const links = isThreads ? '--backend threads' : `--transport ${transport} --engine native`;
    const bench = `bench ${operation} -n ${ranks} ${links} --sizes ${cases} --no-in-place --json`;
    const optional = [...(hasOwnCores(setting) && !isThreads ? ['--bind'] : []), ...(rewrite ? ['--rewrite'] : [])];
    return { command: [...CCL, ...bench.split(' '), ...optional, ...flags] };
  };

/** Two workers that transfer copies to each other. */
export const postMessage: Contender = ({ operation, transport, ranks, cases }) =>
  transport === 'threads' && ranks === 2 && ['programs', 'all_reduce'].includes(operation)
    ? { command: [process.execPath, scriptOf('post-message'), operation, ...cases.map(String)] }
    : undefined;

/** Microseconds for each case. It runs in a network namespace that has only loopback, with Reno as its congestion control. */
export function measure(contender: Contender, setting: Setting): number[] | undefined {
  const invocation = contender(setting);
  if (!invocation) return undefined;
  const isolate = 'ip link set lo up && echo reno > /proc/sys/net/ipv4/tcp_congestion_control && exec "$@"';
  const store = mkdtempSync(join(tmpdir(), 'ccl-peers-'));
  const spin = ['-e', `for (const end = Date.now() + ${LONGEST_RUN_MS}; Date.now() < end; );`];
  const busy = Array.from({ length: setting.busy ?? 0 }, () => spawn(process.execPath, spin, { stdio: 'ignore' }));
  try {
    const env = {
      ...process.env,
      ...invocation.env,
      BENCH_STORE: store,
      BENCH_TRANSPORT: setting.transport === 'tcp' ? 'tcp' : 'shm',
      ...(setting.rewrite && { BENCH_REWRITE: '1' }),
    };
    const args = ['--net', 'sh', '-c', isolate, 'sh', ...invocation.command];
    const output = execFileSync('unshare', args, {
      env,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: LONGEST_RUN_MS,
    });
    // `ccl run` puts the rank in front of each line.
    return [...output.matchAll(/^(?:\[\d+\] )?(\{.*)$/gm)].map(([, json]) => JSON.parse(json).us as number);
  } finally {
    for (const child of busy) child.kill();
    rmSync(store, { recursive: true });
  }
}
