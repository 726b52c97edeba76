import type { Algorithm, Position } from '../algorithms/algorithm.js';
import { plansFor } from '../algorithms/catalogue.js';
import type { Descriptor } from '../backend/descriptor.js';
import type { Compiled, Shape, Shaped } from '../backend/endpoint.js';
import type { Fingerprint } from '../backend/fingerprint.js';
import type { FixedRequest } from '../call/request.js';
import type { Stats } from '../call/results.js';
import { type DType, elementBytes } from '../data/dtype.js';
import type { ReduceOp } from '../data/reduction.js';
import { blockTable, WHOLE } from '../plan/blocks.js';
import { formTypesOf } from '../plan/lower.js';
import { blocksFor, type Pattern, type Variant } from '../plan/pattern.js';
import type { Block, Form, Operand, Plan } from '../plan/plan.js';
import type { Start } from '../plan/work.js';
import type { Group } from '../progress/group.js';

/** One rank's plans for a collective, with what every call needs to know of them. */
export interface Planned {
  readonly pattern: Pattern;
  readonly algorithm: Algorithm;
  /** The second, if there is one, is for a call that repeats the one before it. */
  readonly plans: ReturnType<typeof plansFor>;
  readonly usesParts: boolean;
  readonly sends: readonly { readonly block: number; readonly holds: Form }[];
}

export function planned(pattern: Pattern, algorithm: Algorithm, at: Position): Planned {
  const plans = plansFor(pattern, algorithm, at);
  const steps = plans[0].lanes.flatMap((lane) => lane.steps);
  const isPart = (operand: Operand) => 'block' in operand && operand.block > WHOLE;
  const usesParts = steps.some(({ from, to, block }) => block > WHOLE || from.some(isPart) || to.some(isPart));
  const sends = steps.flatMap(({ to, block }) =>
    to.flatMap((operand) => ('peer' in operand ? [{ block, holds: operand.holds }] : [])),
  );
  return { pattern, algorithm, plans, usesParts, sends };
}

/** Those plans, compiled for one communicator. They serve every count, dtype and op. */
export class CollectiveRoutine {
  private readonly variants: (Compiled | undefined)[] = [undefined, undefined];

  constructor(
    private readonly group: Group,
    readonly planned: Planned,
  ) {}

  compiled(isRepeat: boolean): Compiled {
    const variant = isRepeat ? 1 : 0;
    return this.variants[variant] ?? this.compile(variant);
  }

  /** The elements of each form that this rank sends. */
  sentOf(blocks: readonly Block[]): Record<Form, number> {
    const { sends } = this.planned;
    const sent = { input: 0, partial: 0, result: 0 };
    for (let index = 0; index < sends.length; index++) {
      const { block, holds } = sends[index];
      if (holds === 'input') sent.input += blocks[block].length;
      else if (holds === 'result') sent.result += blocks[block].length;
      else sent.partial += blocks[block].length;
    }
    return sent;
  }

  statsOf(transferredBytes: number): Stats {
    return { algorithm: this.planned.algorithm, steps: this.planned.plans[0].rounds, transferredBytes };
  }

  private compile(variant: number): Compiled {
    const { group } = this;
    const { pattern, plans } = this.planned;
    const { route } = group;
    const plan = plans[variant] as Plan;
    this.variants[variant] = group.adapted.compile({ plan, pattern, route, stream: group.stream(0), together: true });
    return this.variants[variant];
  }
}

/** All the numbers of a collective, which is all of it but its buffers. */
export class CallShape implements Shape {
  readonly descriptor: Descriptor;
  readonly dtype: DType;
  readonly outputDtype: DType;
  readonly op: ReduceOp | undefined;
  readonly yields = false;
  readonly blocks: readonly Block[];
  private readonly stride: number;
  private readonly variant: Variant | undefined;
  private readonly transferredBytes: number;
  private isUsed = false;
  private shared: Stats | undefined = undefined;
  private first: Shaped | undefined = undefined;
  private repeated: Shaped | undefined = undefined;

  constructor(
    private readonly routine: CollectiveRoutine,
    { pattern, descriptor, input, output, stride, blocks, variant }: FixedRequest,
    size: number,
    readonly fingerprint: Fingerprint,
  ) {
    const { count = 0, op, width } = descriptor;
    this.descriptor = descriptor;
    this.dtype = input.dtype;
    this.outputDtype = output.dtype;
    this.op = op;
    this.stride = stride;
    this.variant = variant;
    this.blocks =
      blocks ?? (routine.planned.usesParts ? blocksFor(pattern, count, size, stride, width) : blockTable(count));
    const sent = routine.sentOf(this.blocks);
    const partialBytes = sent.partial > 0 ? sent.partial * elementBytes(formTypesOf(this).partial) : 0;
    this.transferredBytes =
      sent.input * elementBytes(input.dtype) + partialBytes + sent.result * elementBytes(output.dtype);
  }

  get plan(): Plan {
    return this.routine.planned.plans[0];
  }

  /** For a request of the same pattern, with even blocks and a built-in op. */
  fits({ descriptor: other, output, stride, variant }: FixedRequest): boolean {
    const { descriptor } = this;
    return (
      other.count === descriptor.count &&
      other.dtype === descriptor.dtype &&
      other.op === descriptor.op &&
      other.root === descriptor.root &&
      other.algorithm === descriptor.algorithm &&
      other.label === descriptor.label &&
      output.dtype === this.outputDtype &&
      stride === this.stride &&
      variant === this.variant
    );
  }

  /** `repeats` says whether the call before had the same fingerprint. */
  on({ input, output }: FixedRequest, repeats: boolean): Start {
    const { routine } = this;
    if (repeats && routine.planned.plans.length > 1) {
      this.repeated ??= routine.compiled(true)(this);
      return this.repeated(input, output);
    }
    this.first ??= routine.compiled(false)(this);
    return this.first(input, output);
  }

  /** Calls after the first share theirs, which must then be frozen. That would be slow for a shape that serves once. */
  stats(): Stats {
    if (this.shared) return this.shared;
    const stats = this.routine.statsOf(this.transferredBytes);
    if (this.isUsed) this.shared = Object.freeze(stats);
    this.isUsed = true;
    return stats;
  }
}
