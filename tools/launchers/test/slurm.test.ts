import { expect, test } from 'vitest';
import { needs } from '../../../packages/tcp-backend/test/support/needs.js';
import { expectSuccess, reportsOf, runIsolated, testOneHost } from './support.js';

const check = (context) =>
  needs(context, 'slurmctld, slurmd, slurm-client and munge', 'which slurmctld slurmd srun munged');

function underSlurm(context, script) {
  check(context);
  return runIsolated(context, script, 'with-slurm');
}

testOneHost({
  launch: (ranks) => `srun --nodelist unnamed --nodes 1 --ntasks ${ranks}`,
  rank: 'SLURM_PROCID',
  check,
  machine: 'with-slurm',
});

test("a step on two nodes meets at the first of its node list, with Slurm's PMI or without", async (context) => {
  const srun = 'srun --nodelist node[1-2] --ntasks 4 --ntasks-per-node 2';
  const script = `export CCL_TOKEN=secret; ${srun} node "$JOB"; ${srun} --mpi pmi2 node "$JOB" 100`;
  expectSuccess(await underSlurm(context, script), [...reportsOf([0, 1, 0, 1]), ...reportsOf([0, 1, 0, 1], 100)]);
});

test('a step on two nodes asks for a token', async (context) => {
  const { status, stderr } = await underSlurm(context, 'srun --nodelist node[1-2] --ntasks 2 node "$JOB"');
  expect(stderr).toMatch(/node1:\d+ is not a loopback address, so the job needs a token/);
  expect(status).not.toBe(0);
});

test('a batch script is a world of one, and its srun is the whole job', async (context) => {
  const script = `
    sbatch --nodes 1 --ntasks 2 --output $SCRATCH/out --wrap 'node "$JOB"; srun node "$JOB" 100; touch $SCRATCH/done'
    until [ -e $SCRATCH/done ]; do sleep 0.05; done
    cat $SCRATCH/out`;
  expectSuccess(await underSlurm(context, script), [...reportsOf([0]), ...reportsOf([0, 1], 100)]);
});
