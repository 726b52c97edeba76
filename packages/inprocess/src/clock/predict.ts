import type { Algorithm, DType, ReduceOp } from '@ccl/core';
import {
  algorithmsFor,
  checkChoice,
  checkDType,
  checkInteger,
  describe,
  elementBytes,
  invalid,
  isPattern,
  isReduction,
  opsOf,
  type Pattern,
  readOptions,
  select,
  type Trace,
} from '@ccl/core/internal';
import { place } from '../topology/placement.js';
import type { Library, Topology } from '../topology/topology.js';
import { latest, Predictor, UNEVEN_RANKS } from './predictor.js';
import { StepTracer } from './step-tracer.js';

/** The job that {@link model} is of. */
export interface ModelOptions {
  readonly topology: Topology | string;
  /** The default is one on each device of the topology's `nodes`, or of one node. */
  readonly ranks?: number | undefined;
  /** Whose times are modelled. NCCL sends the partial sums of small floats as they are, and ccl, the default, as f32. */
  readonly library?: Library | undefined;
}

/** The arguments of a call whose time is predicted. */
export interface ModelledCall {
  /** The elements of the whole buffer or, where each rank has a block, of one block. */
  readonly count?: number | undefined;
  /** The default is `'f32'`. */
  readonly dtype?: DType | undefined;
  readonly op?: ReduceOp | undefined;
  readonly root?: number | undefined;
  readonly algorithm?: Algorithm | 'auto' | undefined;
}

/** How a call would go. */
export interface Prediction {
  /** Modelled microseconds, from when all ranks start together until the last has finished. */
  readonly us: number;
  readonly algorithm: Algorithm;
  /** Executes the call again, to draw it. In a large job only the first node's ranks may be in it. */
  trace(): Trace;
}

/** A job on a topology, whose calls can be timed without buffers. */
export interface Model {
  readonly name: string;
  readonly ranks: number;
  readonly nodes: number;
  /** The modelled time of one collective, such as `'allReduce'`. */
  predict(call: Pattern, options?: ModelledCall): Prediction;
}

/**
 * Predicts the times of collectives on a topology, by executing their plans with no buffers.
 *
 * @example
 * ```ts
 * const { us, algorithm } = model({ topology: 'dgx-h100', ranks: 64 }).predict('allReduce', { count: 2 ** 28 });
 * ```
 */
export function model(options: ModelOptions): Model {
  const given = readOptions(options, ['topology', 'ranks', 'library']);
  if (given.topology === undefined) throw invalid('topology', "a preset's name or a topology", undefined);
  const placement = place(given.topology, given.ranks, given.library);
  const { name, ranks, nodes, hardware } = placement;
  const { devicesPerNode } = hardware;
  // Only a job whose nodes are alike can be folded, so a large one is taken to fill them all.
  const hosts =
    ranks > UNEVEN_RANKS
      ? Array.from({ length: nodes * devicesPerNode }, (_, rank) => Math.floor(rank / devicesPerNode))
      : placement.hosts;
  const predictor = new Predictor(hardware, hosts);
  const topology = { hosts, sharedMemory: nodes === 1, costOf: predictor.costOf };
  return {
    name,
    ranks,
    nodes,
    predict(pattern, call) {
      const { requested, ...checked } = checkCall(pattern, call, ranks);
      const { dtype, count, root, op } = checked;
      const choice = select(requested, {
        pattern,
        bytes: count * elementBytes(dtype),
        size: hosts.length,
        root,
        topology,
        dtype,
        op,
      });
      const collective = { pattern, ...checked, ...choice };
      const trace = () => {
        const tracer = new StepTracer('modelled');
        const name = describe({ call: pattern, dtype, count, op, algorithm: choice.algorithm });
        for (const [rank, endUs] of predictor.endsUs(collective, tracer).entries())
          tracer.slice({ rank, track: 'calls', category: 'call', name, startUs: 0, endUs });
        return tracer.build();
      };
      return { us: latest(predictor.endsUs(collective)), algorithm: choice.algorithm, trace };
    },
  };
}

function checkCall(pattern: unknown, call: unknown, ranks: number) {
  if (!isPattern(pattern)) throw invalid('the call', 'a collective whose blocks are of one size', pattern);
  const options = readOptions(call, ['count', 'dtype', 'op', 'root', 'algorithm']);
  const dtype = checkDType(options.dtype ?? 'f32');
  return {
    dtype,
    count: pattern === 'barrier' ? 0 : checkInteger('count', options.count, 0, Math.floor(2 ** 49 / ranks)),
    op: isReduction(pattern) ? checkChoice(`op for ${dtype}`, options.op ?? 'sum', opsOf(dtype)) : undefined,
    root: checkInteger('root', options.root ?? 0, 0, ranks - 1),
    requested: checkChoice<Algorithm | 'auto'>('algorithm', options.algorithm ?? 'auto', [
      'auto',
      ...algorithmsFor(pattern),
    ]),
  };
}
