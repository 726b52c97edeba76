import type { Operation } from '@ccl/testkit/oracle';

interface Shape {
  readonly call: Operation;
  /** Which buffers hold a block for each rank. */
  readonly divided?: 'input' | 'output' | 'both';
  /** What nccl-tests multiplies the algorithm's bandwidth by, to give the bus's. */
  busFactor(ranks: number): number;
}

const allButOwn = (ranks: number) => (ranks - 1) / ranks;

export const OPERATIONS = {
  all_reduce: { call: 'allReduce', busFactor: (ranks) => 2 * allButOwn(ranks) },
  all_gather: { call: 'allGather', divided: 'output', busFactor: allButOwn },
  reduce_scatter: { call: 'reduceScatter', divided: 'input', busFactor: allButOwn },
  broadcast: { call: 'broadcast', busFactor: () => 1 },
  reduce: { call: 'reduce', busFactor: () => 1 },
  gather: { call: 'gather', divided: 'output', busFactor: allButOwn },
  scatter: { call: 'scatter', divided: 'input', busFactor: allButOwn },
  all_to_all: { call: 'allToAll', divided: 'both', busFactor: allButOwn },
} satisfies Record<string, Shape>;

export type OperationName = keyof typeof OPERATIONS;

export const shapeOf = (name: OperationName): Shape => OPERATIONS[name];
