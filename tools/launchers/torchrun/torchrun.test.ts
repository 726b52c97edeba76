import { test } from 'vitest';
import { expectSuccess, reportsOf, runIsolated, testOneHost } from '../test/support.js';

const torchrun = `"${process.env.TORCHRUN}" --no-python`;

testOneHost({ launch: (ranks) => `${torchrun} --standalone --nproc-per-node ${ranks}`, rank: 'RANK' });

test("runs the program on two nodes, beside the agent's port", async (context) => {
  const node = (index) => `${torchrun} --nnodes 2 --node-rank ${index} --nproc-per-node 2 --master-addr node1`;
  const script = `export CCL_TOKEN=secret; ${node(1)} node "$JOB" & ${node(0)} node "$JOB"; wait $!`;
  expectSuccess(await runIsolated(context, script), reportsOf([0, 1, 0, 1]));
});

test("runs the program when another torchrun's agent has the port after MASTER_PORT", async (context) => {
  const script = `
    ${torchrun} --master-port 29501 sh -c 'touch $SCRATCH/up; until [ -e $SCRATCH/go ]; do sleep 0.05; done' &
    until [ -e $SCRATCH/up ]; do kill -0 $!; sleep 0.05; done
    ss --listening --tcp --numeric | grep -q :29501
    ${torchrun} --master-port 29500 --nproc-per-node 2 node "$JOB"
    touch $SCRATCH/go
    wait $!`;
  expectSuccess(await runIsolated(context, script), reportsOf([0, 1]));
});
