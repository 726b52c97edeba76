import type { Communicator } from '@ccl/core';
import { shardedAdam } from './sharded.js';

/** Each rank pulls the parameters toward a target of its own, so they should end at the targets' mean. */
export async function demo(comm: Communicator) {
  const parameters = new Float32Array(1001);
  const step = shardedAdam(comm, parameters);
  for (let time = 0; time < 300; time++) await step(parameters.map((value, i) => value - comm.rank * Math.sin(i)));
  const errors = parameters.map((value, i) => Math.abs(value - ((comm.size - 1) / 2) * Math.sin(i)));
  return { worstError: Math.max(...errors) };
}
