// What Slurm's variables leave unsaid.

import { invalid } from '@ccl/core/internal';
import { ancestorNamed } from './ancestors.js';
import type { Environment } from './environment.js';

/** Steps with these numbers and above are batch scripts and interactive shells. */
const FIRST_SPECIAL_STEP = 0xfffffff0;

/** Whether the step's variables contradict those that Slurm has set for this very process. */
function isStale(env: Environment): boolean {
  // Whatever is malformed is reported later, by name.
  const number = (name: string) => Number.parseInt(env.text(`SLURM_${name}`) ?? '', 10);
  const dueHere = number('STEP_NUM_NODES') === 1 ? number('STEP_NUM_TASKS') : number('STEP_TASKS_PER_NODE');
  return (
    number('STEP_ID') >= FIRST_SPECIAL_STEP ||
    number('NTASKS') < number('STEP_NUM_TASKS') ||
    number('JOB_NUM_NODES') < number('STEP_NUM_NODES') ||
    (env.text('SLURM_GTIDS') === '0' && !(number('NODEID') > 0) && dueHere > 1)
  );
}

/**
 * A batch script is task 0 too. Only srun sets a step's variables, but `sbatch` hands on those of a step that calls it.
 * The daemon above this process has the step in its title. From inside a container that cannot be seen.
 */
export function isInSlurmStep(env: Environment): boolean {
  if (env.text('SLURM_STEP_NUM_TASKS') === undefined) return false;
  if (env.text('SLURM_PROCID') !== '0') return true;
  const step = ancestorNamed('slurmstepd')
    ?.title()
    ?.match(/\[\d+\.([\w+]+)/)?.[1];
  return step === undefined ? !isStale(env) : /^\d/.test(step);
}

/** Rank 0's host. That is the first of a compressed list such as `gnode[10,20-25],other`, unless ranks were placed by hand. */
export function firstSlurmNode(env: Environment): string | undefined {
  const isArbitrary = env.text('SLURM_DISTRIBUTION')?.toLowerCase().startsWith('arbitrary');
  const name = isArbitrary ? 'SLURM_ARBITRARY_NODELIST' : 'SLURM_STEP_NODELIST';
  const list = env.text(name);
  const hosts = list?.replaceAll(/\[(\d+)(?:[,-]\d+)*\]|\*\d+/g, '$1').split(',');
  if (hosts?.some((host) => !/^[\w.-]+$/.test(host)))
    throw invalid(name, 'a list of hosts, such as gnode[10,20-25]', list);
  return hosts?.[0].toLowerCase();
}
