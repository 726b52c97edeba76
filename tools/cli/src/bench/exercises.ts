// How the benchmark makes each operation's call.

import { type Algorithm, type Communicator, type Data, type DType, defineOp, type ReduceOp } from '@ccl/core';
import { algorithmsFor, opsOf } from '@ccl/core/internal';
import { OPERATION_NAMES, type OperationName, shapeOf, type Variant } from '../operations.js';

/** One rank's call at one size. `counts` has the length of each rank's block. */
export interface Setting {
  readonly comm: Communicator;
  readonly input: Data;
  readonly counts: readonly number[];
  readonly prepared: boolean;
  readonly options: Variant & { readonly output: Data; readonly indices?: Data; readonly exclusive?: boolean };
}

export interface Call {
  issue(): Promise<unknown>;
  end?(): Promise<void>;
}

export interface Exercise {
  /** The collective whose sizes and results it has, block for block. */
  readonly like: OperationName;
  /** For a transfer, the rank whose input a rank ends up with. */
  source?(rank: number, size: number): number;
  readonly isSkewed?: boolean;
  readonly hasInPlace?: boolean;
  readonly isExclusive?: boolean;
  readonly hasIndices?: boolean;
  /** The reductions that it can make of a dtype, if those are not all. The first is its default. */
  opsOf?(dtype: DType): readonly ReduceOp[];
  readonly algorithms: readonly Algorithm[];
  /** How many times the operation happens in one `issue`. */
  readonly repeats?: number;
  callOf(setting: Setting): Call | Promise<Call>;
}

/** One signature stands for all of the collectives here. */
function collective(call: string, { comm, input, options, prepared }: Setting, more?: object): Call {
  const [name, all] = [call as 'allReduce', { ...options, ...more }];
  return { issue: prepared ? comm.prepare(name, input, all).start : comm[name].bind(comm, input, all) };
}

const fixed = (like: OperationName): Exercise => ({
  like,
  hasInPlace: true,
  algorithms: algorithmsFor(shapeOf(like).call),
  callOf: (setting) => collective(shapeOf(like).call, setting),
});

/** Receivers are told nothing that they can learn, and a call that learns cannot be prepared. */
const uneven = (
  like: OperationName,
  call: string,
  more: (counts: readonly number[]) => object,
  learns = true,
): Exercise => ({
  like,
  isSkewed: true,
  algorithms: ['direct'],
  callOf: (setting) => collective(call, { ...setting, prepared: setting.prepared && !learns }, more(setting.counts)),
});

const transfer = (source: (rank: number, size: number) => number, callOf: Exercise['callOf']): Exercise => ({
  like: 'broadcast',
  source,
  algorithms: [],
  callOf,
});

/** A sum in JavaScript, for any dtype whose array holds its numbers. */
const sumOf = (dtype: DType) =>
  defineOp({
    name: 'sum',
    dtype: dtype as 'f32',
    combine(left, right) {
      for (let i = 0; i < left.length; i++) left[i] += right[i];
    },
  });

const next = (rank: number, size: number) => (rank + 1) % size;
const previous = (rank: number, size: number) => (rank + size - 1) % size;
/** The last of an odd number is its own. */
const partner = (rank: number, size: number) => Math.min(rank ^ 1, size - 1);

function trade({ comm, input, options: { output, dtype } }: Setting, to: number, from: number): Call {
  return {
    issue: comm.batch.bind(
      comm,
      [
        { send: input, to, dtype },
        { recv: output, from, dtype },
      ],
      undefined,
    ),
  };
}

function pingPong(setting: Setting): Call {
  const { comm, input, options } = setting;
  const [peer, { output, dtype }] = [partner(comm.rank, comm.size), options];
  if (peer === comm.rank) return trade(setting, peer, peer);
  const moves = [comm.send.bind(comm, input, { to: peer, dtype }), comm.recv.bind(comm, output, { from: peer, dtype })];
  const [first, second] = comm.rank < peer ? moves : moves.reverse();
  return {
    async issue() {
      await first();
      await second();
    },
  };
}

async function put({ comm, input, options: { output, dtype } }: Setting): Promise<Call> {
  const [window, to, from] = [
    await comm.window(output, { dtype }),
    next(comm.rank, comm.size),
    previous(comm.rank, comm.size),
  ];
  const issue = () => Promise.all([window.put(input, { to }), window.signal(to), window.wait(from)]);
  return { issue, end: () => window.close() };
}

async function get({ comm, input, options: { output, dtype } }: Setting): Promise<Call> {
  const [window, from] = [await comm.window(input, { dtype }), next(comm.rank, comm.size)];
  return { issue: () => window.get(output, { from }), end: () => window.close() };
}

export const EXERCISES: Readonly<Record<string, Exercise>> = {
  ...Object.fromEntries(OPERATION_NAMES.map((name) => [name, fixed(name)])),
  exclusive_scan: { ...fixed('scan'), isExclusive: true, opsOf: (dtype) => opsOf(dtype).filter((op) => op !== 'avg') },
  all_reduce_indices: {
    ...fixed('all_reduce'),
    hasIndices: true,
    opsOf: (dtype) => (opsOf(dtype).includes('max') ? ['max', 'min'] : []),
  },
  all_reduce_custom: {
    ...fixed('all_reduce'),
    algorithms: algorithmsFor('allReduce').filter((algorithm) => algorithm !== 'ring'),
    opsOf: (dtype) => (/^(b|f8|f16)/.test(dtype) ? [] : ['sum']),
    callOf: (setting) => collective('allReduce', setting, { op: sumOf(setting.options.dtype) }),
  },
  all_to_all_v: uneven('all_to_all', 'allToAllV', (sendCounts) => ({ sendCounts })),
  all_to_all_vc: uneven('all_to_all', 'allToAllVC', (counts) => ({ matrix: counts.map(() => counts) }), false),
  all_gather_v: uneven('all_gather', 'allGatherV', () => ({})),
  gather_v: uneven('gather', 'gatherV', () => ({})),
  scatter_v: uneven('scatter', 'scatterV', (counts) => ({ counts })),
  reduce_scatter_v: uneven('reduce_scatter', 'reduceScatterV', (counts) => ({ counts }), false),
  barrier: {
    like: 'broadcast',
    algorithms: algorithmsFor('barrier'),
    callOf: ({ comm, prepared, options: { algorithm } }) => ({
      issue: prepared
        ? comm.prepare('barrier', undefined, { algorithm }).start
        : comm.barrier.bind(comm, { algorithm }),
    }),
  },
  sendrecv: transfer(previous, (setting) => {
    const { rank, size } = setting.comm;
    return trade(setting, next(rank, size), previous(rank, size));
  }),
  ping_pong: { ...transfer(partner, pingPong), repeats: 2 },
  put: transfer(previous, put),
  get: transfer(next, get),
};

/** Why an algorithm cannot be asked for, if it cannot. */
export function objectionTo(algorithm: Algorithm | 'auto', operation: string): string | undefined {
  const { algorithms, isSkewed } = EXERCISES[operation];
  if (algorithm === 'auto' || algorithms.includes(algorithm)) return undefined;
  if (algorithms.length === 0) return `${operation} goes straight from one rank to another`;
  return isSkewed ? 'only direct takes blocks of different lengths' : `it has no plan for ${operation}`;
}
