import { describe, expect, test } from 'vitest';
import { needs } from '../../../packages/tcp-backend/test/support/needs.js';
import { CCL_RUN, expectSuccess, insideCclRun, pathOf, reportsOf, runIsolated, testOneHost } from './support.js';

// Open MPI passes over a loopback interface that has other addresses, unless it is named.
const MPIRUN = 'mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none --mca oob_tcp_if_include lo';

describe.for([
  {
    name: 'Open MPI',
    check: (context) => needs(context, 'Open MPI (openmpi-bin)', 'mpirun.openmpi --version'),
    launch: (ranks) => `${MPIRUN} -n ${ranks}`,
    rank: 'OMPI_COMM_WORLD_RANK',
    onTwoHosts: `${MPIRUN} --mca plm_rsh_agent "${pathOf('programs/remote-shell')}" --host alpha:2,beta:1 -n 3`,
    passAddress: '-x CCL_ADDRESS=node1:29400 -x CCL_TOKEN',
  },
  {
    name: 'MPICH',
    check: (context) => needs(context, 'MPICH (mpich)', 'mpiexec.mpich --version'),
    launch: (ranks) => `mpiexec.mpich -n ${ranks}`,
    rank: 'PMI_RANK',
    onTwoHosts: 'mpiexec.mpich -launcher fork -hosts node1:2,node2:1 -n 3',
    passAddress: '-genv CCL_ADDRESS node1:29400',
  },
])('$name', (launcher) => {
  const { name, check, launch, rank, onTwoHosts, passAddress } = launcher;
  testOneHost(launcher);

  test.for([
    [
      'inside ccl run',
      insideCclRun(2, `mkdir $TMPDIR/$$; TMPDIR=$TMPDIR/$$ ${launch(2)} node $JOB $((100 * CCL_RANK))`),
    ],
    ['around ccl run', `${launch(2)} sh -c '${CCL_RUN} -n 2 $JOB $((100 * ${rank}))'`],
    ["inside torchrun's variables", `for r in 0 1; do RANK=$r WORLD_SIZE=5 ${launch(2)} node $JOB $((100 * r)); done`],
    [
      "inside ccl's own variables",
      `for r in 0 1; do CCL_RANK=$r CCL_WORLD_SIZE=5 ${launch(2)} node $JOB $((100 * r)); done`,
    ],
  ])('%s, the inner launcher wins', async ([, script], context) => {
    check(context);
    expectSuccess(await runIsolated(context, script), [...reportsOf([0, 1]), ...reportsOf([0, 1], 100)]);
  });

  test('on two hosts asks for an address, and runs the program once it has one', async (context) => {
    check(context);
    const { status, stderr } = await runIsolated(context, `${onTwoHosts} node "$JOB"`);
    expect(stderr).toContain(`the job has several hosts, and ${name} does not say which is rank 0's. Set CCL_ADDRESS`);
    expect(stderr).toContain(passAddress);
    expect(status).not.toBe(0);
    const script = `CCL_TOKEN=secret ${onTwoHosts} ${passAddress} node "$JOB"`;
    expectSuccess(await runIsolated(context, script), reportsOf([0, 1, 0]));
  });
});
