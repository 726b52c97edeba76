import type { Shape } from '../backend/endpoint.js';
import { cached } from '../cached.js';
import { type DType, elementBytes } from '../data/dtype.js';
import { combines, formTypesOf, queueEndsOf, tileLengthOf } from '../plan/lower.js';
import { type Form, formOf, type Operand } from '../plan/plan.js';
import type { Routine } from '../plan/work.js';
import { Combiner, type Forms } from './combine.js';
import type { Kernels } from './kernels.js';
import type { Inlet, Outlet, Queues } from './queues.js';

/** An operand with its queue looked up. All have the same fields, which keeps the loops over them quick. */
export interface End {
  readonly kind: 'input' | 'output' | 'scratch' | 'queue';
  readonly holds: Form;
  /** The block of a buffer, the register of the whole plan, or the start-up rank at the other end of a queue. */
  readonly index: number;
  readonly inlet: Inlet | undefined;
  readonly outlet: Outlet | undefined;
  /** Whether the peer replies to each tile that is sent here, and so has read it before its place is overwritten. */
  readonly answered: boolean;
}

export interface Action {
  readonly block: number;
  /** Set if it does arithmetic in a call that has an op. */
  readonly forms: Forms | undefined;
  readonly from: readonly End[];
  readonly to: readonly End[];
  /** Those of its ends that are queues. */
  readonly reads: readonly (End & { readonly inlet: Inlet })[];
  readonly writes: readonly (End & { readonly outlet: Outlet })[];
}

/** A routine on one rank's queues. Like its plan it holds no counts or dtypes, so it is made once. */
export class Script {
  readonly lanes: readonly { readonly follows: number; readonly actions: readonly Action[] }[];
  readonly registers: number;
  readonly ranks: number;

  constructor(
    routine: Routine,
    readonly queues: Queues,
    readonly kernels: Kernels,
  ) {
    const queueOf = queueEndsOf(routine);
    const registers = new Map<string, number>();
    function endOf(operand: Operand, lane: number, sending: boolean): End {
      const holds = formOf(operand);
      const local = (kind: End['kind'], index: number): End => {
        return { kind, holds, index, inlet: undefined, outlet: undefined, answered: false };
      };
      if ('buffer' in operand) return local(operand.buffer, operand.block);
      if ('scratch' in operand)
        return local(
          'scratch',
          cached(registers, `${lane} ${operand.scratch}`, () => registers.size, Infinity),
        );
      const { peer, queue, answered } = queueOf(operand, sending);
      const inlet = sending ? undefined : queues.inlet(peer, queue);
      const outlet = sending ? queues.outlet(peer, queue) : undefined;
      return { kind: 'queue', holds, index: peer, inlet, outlet, answered };
    }
    this.lanes = routine.plan.lanes.map(({ steps, follows = -1 }, lane) => ({
      follows,
      actions: steps.map((step) => {
        const from = step.from.map((operand) => endOf(operand, lane, false));
        const to = step.to.map((operand) => endOf(operand, lane, true));
        return {
          block: step.block,
          forms: combines(step) ? { from: step.from.map(formOf), to: formOf(step.to[0]) } : undefined,
          from,
          to,
          reads: from.filter((end): end is Action['reads'][number] => end.inlet !== undefined),
          writes: to.filter((end): end is Action['writes'][number] => end.outlet !== undefined),
        };
      }),
    }));
    this.registers = registers.size;
    this.ranks = routine.route.members.length;
  }
}

/** A script with the numbers of a call. */
export class SizedScript {
  readonly dtypes: Readonly<Record<Form, DType>>;
  readonly tileLength: number;
  /** For each lane. */
  readonly tiles: number[] = [];
  readonly registerBytes: number;
  readonly combiner: Combiner | undefined;
  /** Whether a call in place may write where its input was, after sending that. */
  readonly mayOverwrite: boolean;
  private readonly inputBytes: number;
  private readonly partialBytes: number;
  private readonly resultBytes: number;

  constructor(
    readonly script: Script,
    readonly shape: Shape,
  ) {
    const { lanes, queues, kernels, ranks } = script;
    const { blocks, op } = shape;
    const dtypes = formTypesOf(shape);
    this.dtypes = dtypes;
    this.inputBytes = elementBytes(dtypes.input);
    this.partialBytes = elementBytes(dtypes.partial);
    this.resultBytes = elementBytes(dtypes.result);
    this.tileLength = tileLengthOf(dtypes, queues.tileBytes);
    this.combiner = op && new Combiner(kernels, dtypes, op, ranks);
    this.mayOverwrite = op !== undefined;
    let longestOfAll = 1;
    for (let lane = 0; lane < lanes.length; lane++) {
      const { actions, follows } = lanes[lane];
      let longest = 1;
      for (let index = 0; index < actions.length; index++)
        longest = Math.max(longest, blocks[actions[index].block].length);
      this.tiles.push(actions.length > 0 ? Math.ceil(longest / this.tileLength) : 0);
      this.mayOverwrite ||= follows >= 0;
      longestOfAll = Math.max(longestOfAll, longest);
    }
    this.registerBytes = Math.min(longestOfAll, this.tileLength) * this.partialBytes;
  }

  dtypeOf(holds: Form): DType {
    const { dtypes } = this;
    return holds === 'input' ? dtypes.input : holds === 'result' ? dtypes.result : dtypes.partial;
  }

  /** The bytes of an element. */
  widthOf(holds: Form): number {
    return holds === 'input' ? this.inputBytes : holds === 'result' ? this.resultBytes : this.partialBytes;
  }
}
