import type { Address } from './address.js';
import type { Environment } from './environment.js';

export const DEFAULT_PORT = 29400;

/** The variables by which a launcher tells a process its place. */
export interface Launcher {
  readonly rank: string;
  readonly size: string;
  readonly localRank?: string;
  /** The variable that shows that this launcher started the process, if `rank` does not. */
  readonly sign?: string;
  address?(env: Environment): Address | undefined;
}

/** Launchers nest, so the innermost comes first. */
const LAUNCHERS: readonly Launcher[] = [
  { rank: 'CCL_RANK', size: 'CCL_WORLD_SIZE', localRank: 'CCL_LOCAL_RANK' },
  { rank: 'RANK', size: 'WORLD_SIZE', localRank: 'LOCAL_RANK', address: besideTorchrun },
  { rank: 'OMPI_COMM_WORLD_RANK', size: 'OMPI_COMM_WORLD_SIZE', localRank: 'OMPI_COMM_WORLD_LOCAL_RANK' },
  { rank: 'PMI_RANK', size: 'PMI_SIZE', localRank: 'MPI_LOCALRANKID' },
  // A batch script sees SLURM_PROCID too, but only srun sets the step's variables.
  {
    rank: 'SLURM_PROCID',
    size: 'SLURM_STEP_NUM_TASKS',
    localRank: 'SLURM_LOCALID',
    sign: 'SLURM_STEP_NUM_TASKS',
    address: firstSlurmNode,
  },
  { rank: 'JOB_COMPLETION_INDEX', size: 'CCL_WORLD_SIZE' },
];

/** The launcher that started this process, or ccl's own variables if there is none. */
export function launcherOf(env: Environment): Launcher {
  return LAUNCHERS.find(({ rank, sign = rank }) => env.text(sign) !== undefined) ?? LAUNCHERS[0];
}

/** torchrun's agent already listens on MASTER_PORT, so rank 0 takes the next one. */
function besideTorchrun(env: Environment): Address | undefined {
  const [host, port] = [env.text('MASTER_ADDR'), env.integer('MASTER_PORT', 1, 65534)];
  return host === undefined
    ? undefined
    : { host: host.toLowerCase(), port: port === undefined ? DEFAULT_PORT : port + 1 };
}

/** The first host of a compressed list such as `gnode[10,20-25],other`. */
function firstSlurmNode(env: Environment): Address | undefined {
  const host = env
    .text('SLURM_STEP_NODELIST')
    ?.replaceAll(/\[(\d+)[^\]]*\]/g, '$1')
    .split(',')[0];
  return host === undefined ? undefined : { host: host.toLowerCase(), port: DEFAULT_PORT };
}
