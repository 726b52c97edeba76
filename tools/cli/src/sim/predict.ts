import { CclError, type Communicator, run } from '@ccl/core';
import type { Pattern } from '@ccl/core/internal';
import {
  clockOf,
  type Library,
  type Model,
  model,
  type Prediction,
  simulator,
  type Topology,
  type Trace,
} from '@ccl/inprocess';
import { blocksOf, OPERATION_NAMES, type OperationName, shapeOf, skewed, type Variant } from '../operations.js';

/** Ranks on a topology, and whose times are wanted there. */
export interface Cluster {
  readonly topology: Topology;
  readonly library: Library;
  readonly model: Model;
}

export const clusterOf = (topology: Topology, ranks: number | undefined, library: Library): Cluster => ({
  topology,
  library,
  model: model({ topology, ranks, library }),
});

/** A call as `ccl bench` makes it. `skew` is for `all_to_all_v`. */
export interface Call extends Variant {
  readonly operation: SimulatedName;
  readonly skew?: number | undefined;
}

/** An operation that is timed by running it on the simulator. */
interface Program {
  /** The operation whose sizes and bandwidths it has. */
  readonly like: OperationName;
  readonly mostRanks: number;
  /** Its time is that of the program, divided by this. */
  readonly repeats?: number;
  run(comm: Communicator, count: number, call: Call): Promise<unknown>;
}

const PROGRAMS = {
  sendrecv: {
    like: 'broadcast',
    mostRanks: 2048,
    run(comm, count, { dtype }) {
      const { rank, size, device } = comm;
      return comm.batch([
        { send: device.alloc(dtype, count), to: (rank + 1) % size },
        { recv: device.alloc(dtype, count), from: (rank + size - 1) % size },
      ]);
    },
  },
  ping_pong: {
    like: 'broadcast',
    mostRanks: 2048,
    repeats: 2,
    async run(comm, count, { dtype }) {
      const [peer, data] = [comm.rank ^ 1, comm.device.alloc(dtype, count)];
      if (peer === comm.size) return;
      if (comm.rank < peer) await comm.send(data, { to: peer });
      await comm.recv(data, { from: peer });
      if (comm.rank > peer) await comm.send(data, { to: peer });
    },
  },
  all_to_all_v: {
    like: 'all_to_all',
    mostRanks: 512,
    run: (comm, count, { dtype, skew }) =>
      comm.allToAllV(comm.device.alloc(dtype, count * comm.size), {
        sendCounts: skewed(count * comm.size, comm.size, skew),
      }),
  },
} satisfies Record<string, Program>;

export type SimulatedName = OperationName | keyof typeof PROGRAMS;

export const SIMULATED_NAMES = [...OPERATION_NAMES, ...Object.keys(PROGRAMS)] as SimulatedName[];

const programOf = (name: SimulatedName) => (PROGRAMS as Partial<Record<string, Program>>)[name];

export const likeOf = (name: SimulatedName): OperationName => programOf(name)?.like ?? (name as OperationName);

/** What a topology's protocols call it. */
export const callOf = (name: SimulatedName): Pattern | 'send' =>
  programOf(name) ? 'send' : shapeOf(name as OperationName).call;

export interface Timing extends Omit<Prediction, 'trace'> {
  readonly count: number;
  readonly bytes: number;
  trace(): Trace | Promise<Trace>;
}

/** The modelled time of one call of about `size` bytes. */
export async function predict(cluster: Cluster, call: Call, size: number): Promise<Timing> {
  const { operation, dtype, op, root, algorithm } = call;
  const { ranks } = cluster.model;
  const blocks = blocksOf(likeOf(operation), dtype, ranks, size);
  const program = programOf(operation);
  if (!program)
    return {
      ...blocks,
      ...cluster.model.predict(shapeOf(likeOf(operation)).call, { dtype, op, root, algorithm, count: blocks.count }),
    };
  if (algorithm !== 'auto' && algorithm !== 'direct')
    throw new CclError(
      'INVALID_ARGUMENT',
      `${operation} goes straight from rank to rank, so its algorithm cannot be ${algorithm}`,
    );
  if (ranks > program.mostRanks)
    throw new CclError('LIMIT', `${operation} is modelled on at most ${program.mostRanks} ranks`);

  async function time({ run: make, repeats = 1 }: Program, trace?: (made: Trace) => void): Promise<number> {
    const { topology, library } = cluster;
    // With no schedule, every small send is eager, as on a real backend.
    const options = { ranks, topology, library, values: false, eager: 'drawn', trace } as const;
    const unlimited = { memory: 2 ** 52, maxMessageBytes: 2 ** 52, timeoutMs: Infinity };
    const ends = await run(simulator({ ...options, ...unlimited }), async (comm) => {
      await make(comm, blocks.count, call);
      return clockOf(comm).now();
    });
    return (1000 * Math.max(...ends)) / repeats;
  }

  const trace = () => new Promise<Trace>((resolve, reject) => void time(program, resolve).catch(reject));
  return { ...blocks, us: await time(program), algorithm: 'direct', trace };
}
