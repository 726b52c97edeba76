import { plansFor } from '../algorithms/catalogue.js';
import { type Form, type Block, type Plan } from '../plan/plan.js';
import { type Task, type Compiled } from '../backend/endpoint.js';
import { Group } from '../progress/group.js';
import { type Pattern, blocksFor, PATTERNS, patternTraits } from '../plan/pattern.js';
import { type Algorithm, ALGORITHMS, algorithmCode } from '../algorithms/algorithm.js';
import { WHOLE, blockTable } from '../plan/blocks.js';
import { type FixedRequest } from '../call/request.js';
import { Fingerprint, fingerprintFor } from '../backend/fingerprint.js';
import { type Start } from '../plan/work.js';
import { type Stats } from '../call/results.js';
import { accumulatorOf } from '../data/reduction.js';
import { elementBytes } from '../data/dtype.js';
import { select, sizesAlike } from '../select/select.js';
import { cached } from '../cached.js';

/** A plan depends on nothing but its key, so every communicator in a process shares them. */
const plans = new Map<string, ReturnType<typeof plansFor>>();

/** For one pattern, root and request of an algorithm, how many ranges of sizes are remembered. */
const KEPT_RANGES = 256;

/** How many elements of each form a rank sends. */
type Sent = Readonly<Record<Form, number>>;

export interface RoutineTask extends Task {
  readonly sent: Sent;
}

/** A plan of a collective, compiled for one communicator. It serves every count, dtype and op. */
export class CollectiveRoutine {
  private readonly sends: { readonly block: number; readonly holds: Form }[];
  private readonly usesParts: boolean;
  private readonly rounds: number;
  /** The blocks of the latest call. */
  private layout = { count: -1, stride: 0, blocks: [] as readonly Block[], input: 0, partial: 0, result: 0 };
  private readonly compiled: (Compiled | undefined)[] = [];

  constructor(
    private readonly group: Group,
    private readonly pattern: Pattern,
    private readonly algorithm: Algorithm,
    private readonly plans: ReturnType<typeof plansFor>,
  ) {
    this.rounds = plans[0].rounds;
    const steps = plans[0].lanes.flatMap((lane) => lane.steps);
    this.sends = steps.flatMap(({ to, block }) =>
      to.flatMap((operand) => ('peer' in operand ? [{ block, holds: operand.holds }] : [])),
    );
    this.usesParts = steps.some(
      ({ from, to, block }) =>
        block > WHOLE || [...from, ...to].some((operand) => 'block' in operand && operand.block > WHOLE),
    );
  }

  taskOf({ descriptor, input, output, stride, blocks }: FixedRequest, fingerprint: Fingerprint): RoutineTask {
    const { count = 0, op } = descriptor;
    if (blocks || count !== this.layout.count || stride !== this.layout.stride) this.layOut(count, stride, blocks);
    return { input, output, op, blocks: this.layout.blocks, fingerprint, yields: false, sent: this.layout };
  }

  /** A call that repeats the one before it may have less to do. */
  startOf(task: Task, repeats: boolean): Start {
    const variant = repeats ? this.plans.length - 1 : 0;
    return (this.compiled[variant] ?? this.compile(variant))(task);
  }

  statsOf({ input, output, op, sent }: RoutineTask): Stats {
    const partials = sent.partial > 0 && op ? accumulatorOf(input.dtype, op) : input.dtype;
    const transferredBytes =
      sent.input * elementBytes(input.dtype) +
      sent.partial * elementBytes(partials) +
      sent.result * elementBytes(output.dtype);
    return { algorithm: this.algorithm, steps: this.rounds, transferredBytes };
  }

  private layOut(count: number, stride: number, uneven: readonly Block[] | undefined): void {
    const blocks =
      uneven ?? (this.usesParts ? blocksFor(this.pattern, count, this.group.size, stride) : blockTable(count));
    const layout = { count: uneven ? -1 : count, stride, blocks, input: 0, partial: 0, result: 0 };
    const { sends } = this;
    for (let index = 0; index < sends.length; index++) {
      const { block, holds } = sends[index];
      if (holds === 'input') layout.input += blocks[block].length;
      else if (holds === 'result') layout.result += blocks[block].length;
      else layout.partial += blocks[block].length;
    }
    this.layout = layout;
  }

  private compile(variant: number): Compiled {
    const { group, pattern } = this;
    const plan = this.plans[variant] as Plan;
    this.compiled[variant] = group.adapted.compile({
      plan,
      pattern,
      route: group.route,
      stream: group.stream(0),
      together: true,
    });
    return this.compiled[variant];
  }
}

interface Range {
  readonly least: number;
  readonly most: number;
  readonly routine: CollectiveRoutine;
}

/** Selects a routine for each call. It remembers for which sizes each was selected, so a new count costs nothing. */
export class Routines {
  private readonly ranges = new Map<number, Range[]>();
  private readonly byPlan = new Map<string, CollectiveRoutine>();

  constructor(private readonly group: Group) {}

  select({ pattern, descriptor, input, blocks }: FixedRequest): CollectiveRoutine {
    const { count = 0, root = 0 } = descriptor;
    // Only the direct plans allow blocks of different lengths.
    const algorithm = blocks ? 'direct' : descriptor.algorithm;
    const choice = algorithm === undefined ? ALGORITHMS.length : algorithmCode(algorithm);
    const key = (root * (ALGORITHMS.length + 1) + choice) * PATTERNS.length + patternTraits(pattern).code;
    const bytes = count * elementBytes(input.dtype);
    const ranges = this.ranges.get(key);
    for (let index = 0; ranges && index < ranges.length; index++) {
      const { least, most, routine } = ranges[index];
      if (least <= bytes && bytes <= most) return routine;
    }
    return this.selectAnew(key, algorithm ?? 'auto', pattern, bytes, root);
  }

  /** For a collective that is one stage of a call. Its tiles answer for the whole call too. */
  stageOf(request: FixedRequest, call: Fingerprint): { start: Start; stats: Stats } {
    const routine = this.select(request);
    const task = routine.taskOf(request, fingerprintFor(request.descriptor).add(call));
    return { start: routine.startOf(task, false), stats: routine.statsOf(task) };
  }

  private selectAnew(key: number, requested: Algorithm | 'auto', pattern: Pattern, bytes: number, root: number) {
    const { rank, size, topology } = this.group;
    const facts = { pattern, bytes, size, root, topology };
    const { algorithm, divide, runLength } = select(requested, facts);
    const name = `${pattern} ${algorithm} ${divide} ${root} ${rank} ${size} ${runLength}`;
    const plan = () => plansFor(pattern, algorithm, { rank, size, root, divide, runLength });
    const make = () => new CollectiveRoutine(this.group, pattern, algorithm, cached(plans, name, plan));
    const [routine, [least, most]] = [cached(this.byPlan, name, make), sizesAlike(facts)];
    const ranges = cached(this.ranges, key, (): Range[] => []);
    if (ranges.push({ least, most, routine }) > KEPT_RANGES) ranges.shift();
    return routine;
  }
}
