import type { Communicator } from '@ccl/core';
import { adam } from './adam.js';

/** Adam on the mean of the ranks' gradients. Each rank keeps the state for only its own shard of the parameters. */
export function shardedAdam(comm: Communicator, parameters: Float32Array): (gradient: Float32Array) => Promise<void> {
  const edge = (rank: number) => Math.floor((rank * parameters.length) / comm.size);
  const counts = Array.from({ length: comm.size }, (_, rank) => edge(rank + 1) - edge(rank));
  const shard = parameters.subarray(edge(comm.rank), edge(comm.rank + 1));
  const [step, mean] = [adam(shard), new Float32Array(shard.length)];
  return async (gradient) => {
    await comm.reduceScatterV(gradient, { op: 'avg', counts, output: mean });
    step(mean);
    await comm.allGatherV(shard, { counts, output: parameters });
  };
}
