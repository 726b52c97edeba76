import { expect, test } from 'vitest';
import { needs } from '../../../packages/tcp-backend/test/support/needs.js';
import { expectSuccess, insideCclRun, reportsOf, runIsolated, testOneHost } from './support.js';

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

test('a batch script that a step has submitted is a world of one', async (context) => {
  const submit = `[ $SLURM_PROCID != 1 ] || sbatch --output $SCRATCH/out --wrap "node $JOB; touch $SCRATCH/done"`;
  const script = `
    srun --nodes 1 --ntasks 3 sh -c '${submit}'
    until [ -e $SCRATCH/done ]; do sleep 0.05; done
    cat $SCRATCH/out`;
  expectSuccess(await underSlurm(context, script), reportsOf([0]));
});

test('a step whose ranks were placed by hand asks for an address, and runs once it has one', async (context) => {
  const srun = 'srun --nodelist node2,node1,node2 --ntasks 3 --distribution arbitrary node "$JOB"';
  const script = `export CCL_TOKEN=secret; ! ${srun}; CCL_ADDRESS=node2:29400 ${srun}`;
  const outcome = await underSlurm(context, script);
  expect(outcome.stderr).toContain("Slurm does not say which is rank 0's. Set CCL_ADDRESS");
  expectSuccess(outcome, reportsOf([0, 0, 1]));
});

test('a step inside ccl run is a job of its own', async (context) => {
  const script = insideCclRun(2, 'srun --nodes 1 --ntasks 3 node $JOB $((100 * CCL_RANK))');
  expectSuccess(await underSlurm(context, script), [...reportsOf([0, 1, 2]), ...reportsOf([0, 1, 2], 100)]);
});
