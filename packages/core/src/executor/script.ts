import type { Shape } from '../backend/endpoint.js';
import { cached } from '../cached.js';
import { type DType, elementBytes } from '../data/dtype.js';
import { combines, formTypesOf, queueEndsOf, tileLengthOf } from '../plan/lower.js';
import { FORMS, formOf, type Operand } from '../plan/plan.js';
import type { Routine } from '../plan/work.js';
import { Combiner, type Forms } from './combine.js';
import type { Kernels } from './kernels.js';
import type { Inlet, Outlet, Queues } from './queues.js';

export const [INPUT, PARTIAL, RESULT] = FORMS.keys();

/** What an operand is. */
export enum Kind {
  Input,
  Output,
  Scratch,
  Queue,
}

/** An operand with its queue looked up. All have the same fields, which keeps the loops over them quick. */
export interface End {
  readonly kind: Kind;
  /** The number of the form that it holds. */
  readonly form: number;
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
  /** A program uses few of the dtypes and ops, so a search finds one soonest. */
  private readonly typed: TypedScript[] = [];

  constructor(
    routine: Routine,
    readonly queues: Queues,
    readonly kernels: Kernels,
  ) {
    const queueOf = queueEndsOf(routine);
    const registers = new Map<string, number>();
    function endOf(operand: Operand, lane: number, sending: boolean): End {
      const form = FORMS.indexOf(formOf(operand));
      const local = (kind: Kind, index: number): End => {
        return { kind, form, index, inlet: undefined, outlet: undefined, answered: false };
      };
      if ('buffer' in operand) return local(operand.buffer === 'input' ? Kind.Input : Kind.Output, operand.block);
      if ('scratch' in operand)
        return local(
          Kind.Scratch,
          cached(registers, `${lane} ${operand.scratch}`, () => registers.size, Infinity),
        );
      const { peer, queue, answered } = queueOf(operand, sending);
      const inlet = sending ? undefined : queues.inlet(peer, queue);
      const outlet = sending ? queues.outlet(peer, queue) : undefined;
      return { kind: Kind.Queue, form, index: peer, inlet, outlet, answered };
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

  typedFor(shape: Shape): TypedScript {
    const { typed } = this;
    for (let index = 0; index < typed.length; index++) if (typed[index].fits(shape)) return typed[index];
    return typed[typed.push(new TypedScript(this, shape)) - 1];
  }
}

/** A script with the dtypes and the op of a call. Its counts are left to the run. */
export class TypedScript {
  /** By the number of a form, its dtype and the bytes of an element. */
  readonly formTypes: readonly DType[];
  readonly widths: readonly number[];
  readonly tileLength: number;
  readonly combiner: Combiner | undefined;
  /** Whether a call in place may write where its input was, after sending that. */
  readonly mayOverwrite: boolean;
  private readonly op: Shape['op'];

  constructor(
    readonly script: Script,
    shape: Shape,
  ) {
    const { lanes, queues, kernels, ranks } = script;
    const dtypes = formTypesOf(shape);
    const { op } = shape;
    this.op = op;
    this.formTypes = FORMS.map((form) => dtypes[form]);
    this.widths = this.formTypes.map(elementBytes);
    this.tileLength = tileLengthOf(dtypes, queues.tileBytes);
    this.combiner = op && new Combiner(kernels, dtypes, op, ranks);
    this.mayOverwrite = op !== undefined || lanes.some(({ follows }) => follows >= 0);
  }

  fits({ dtype, outputDtype, op }: Shape): boolean {
    return dtype === this.formTypes[INPUT] && op === this.op && outputDtype === this.formTypes[RESULT];
  }
}
