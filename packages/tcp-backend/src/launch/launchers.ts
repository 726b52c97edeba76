import { parseHost } from './address.js';
import { ancestorNamed } from './ancestors.js';
import type { Environment } from './environment.js';
import { firstSlurmNode, isInSlurmStep } from './slurm.js';

/** What a launcher tells the processes that it starts. The strings but `name` are names of variables. */
export interface Launcher {
  readonly name: string;
  readonly rank: string;
  readonly size: string;
  readonly localRank?: string;
  /** With `rank` and `size`, these tell one of its launches from another. */
  readonly marks?: readonly string[];
  /** Whether it started this process, if `rank` being set does not show that. */
  started?(env: Environment): boolean;
  /** Whether the job has several hosts, if it says. */
  spansHosts?(env: Environment, size: number): boolean | undefined;
  /** Rank 0's host. */
  host?(env: Environment): string | undefined;
  /** The port that rank 0 tries first. */
  port?(env: Environment): number | undefined;
  /** What all ranks of this job have, and those of no other job that runs beside it. */
  job?(env: Environment, size: number): string | undefined;
  /** How to get `CCL_ADDRESS` to every rank. */
  readonly example?: string;
}

const fewerHere = (localSize: string) => (env: Environment, size: number) => {
  const here = env.integer(localSize, 1);
  return here === undefined ? undefined : here < size;
};

const has = (env: Environment, name: string) => env.text(name) !== undefined;

export const CCL: Launcher = { name: 'ccl', rank: 'CCL_RANK', size: 'CCL_WORLD_SIZE', localRank: 'CCL_LOCAL_RANK' };

const TORCHRUN: Launcher = {
  name: 'torchrun',
  rank: 'RANK',
  size: 'WORLD_SIZE',
  localRank: 'LOCAL_RANK',
  marks: ['MASTER_PORT', 'TORCHELASTIC_RUN_ID'],
  // RANK is too common a word to mean anything alone.
  started: (env) => has(env, 'RANK') && has(env, 'WORLD_SIZE'),
  spansHosts: fewerHere('LOCAL_WORLD_SIZE'),
  host: (env) => (has(env, 'MASTER_ADDR') ? parseHost('MASTER_ADDR', env.text('MASTER_ADDR') ?? '') : undefined),
  port(env) {
    // Its agent listens on MASTER_PORT itself.
    const taken = env.integer('MASTER_PORT', 1, 65535);
    return taken === undefined || taken === 65535 ? undefined : taken + 1;
  },
  job: (env) => env.integer('MASTER_PORT', 1, 65535)?.toString(),
};

const OPEN_MPI: Launcher = {
  name: 'Open MPI',
  rank: 'OMPI_COMM_WORLD_RANK',
  size: 'OMPI_COMM_WORLD_SIZE',
  localRank: 'OMPI_COMM_WORLD_LOCAL_RANK',
  marks: ['PMIX_NAMESPACE', 'OMPI_MCA_ess_base_jobid'],
  spansHosts: fewerHere('OMPI_COMM_WORLD_LOCAL_SIZE'),
  job: (env) => env.text('PMIX_NAMESPACE') ?? env.text('OMPI_MCA_ess_base_jobid'),
  example: 'mpirun -x CCL_ADDRESS=node1:29400 -x CCL_TOKEN',
};

const MPICH: Launcher = {
  name: 'MPICH',
  rank: 'PMI_RANK',
  size: 'PMI_SIZE',
  localRank: 'MPI_LOCALRANKID',
  // `srun --mpi=pmi2` sets PMI_RANK too, and Slurm's own variables say more.
  started: (env) => has(env, 'PMI_RANK') && (has(env, 'MPI_LOCALRANKID') || !has(env, 'SLURM_STEP_NUM_TASKS')),
  spansHosts: fewerHere('MPI_LOCALNRANKS'),
  // No variable names the job, but the ranks of one host descend from one process.
  job: (env, size) =>
    MPICH.spansHosts?.(env, size) === false ? ancestorNamed('hydra_pmi_proxy')?.pid.toString() : undefined,
  example: 'mpiexec -genv CCL_ADDRESS node1:29400',
};

const SLURM: Launcher = {
  name: 'Slurm',
  rank: 'SLURM_PROCID',
  size: 'SLURM_STEP_NUM_TASKS',
  localRank: 'SLURM_LOCALID',
  marks: ['SLURM_JOB_ID', 'SLURM_STEP_ID'],
  started: isInSlurmStep,
  spansHosts(env) {
    const nodes = env.integer('SLURM_STEP_NUM_NODES', 1);
    return nodes === undefined ? undefined : nodes > 1;
  },
  host: firstSlurmNode,
  job(env) {
    const ids = [env.integer('SLURM_JOB_ID', 0), env.integer('SLURM_STEP_ID', 0)];
    return ids.includes(undefined) ? undefined : ids.join('.');
  },
};

const KUBERNETES: Launcher = {
  name: 'Kubernetes',
  rank: 'JOB_COMPLETION_INDEX',
  size: 'CCL_WORLD_SIZE',
  spansHosts: () => true,
  example: 'CCL_ADDRESS=<job>-0.<service>:29400',
};

/** In the order in which they usually nest, the innermost first. */
const LAUNCHERS = [CCL, TORCHRUN, OPEN_MPI, MPICH, SLURM, KUBERNETES];

/** Those whose variables are set. */
export const launchersIn = (env: Environment): Launcher[] =>
  LAUNCHERS.filter((launcher) => launcher.started?.(env) ?? has(env, launcher.rank));
