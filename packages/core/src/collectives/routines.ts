import { ALGORITHMS, type Algorithm, algorithmCode } from '../algorithms/algorithm.js';
import { type Fingerprint, fingerprintFor } from '../backend/fingerprint.js';
import { cached } from '../cached.js';
import type { FixedRequest } from '../call/request.js';
import { elementBytes } from '../data/dtype.js';
import { accumulatorOf } from '../data/reduction.js';
import { PATTERNS, patternTraits, type Variant } from '../plan/pattern.js';
import type { Group } from '../progress/group.js';
import { type Facts, select, sizesAlike } from '../select/select.js';
import { CallShape, CollectiveRoutine, type Planned, planned } from './call-shape.js';

/** A plan depends on nothing but its key, so every communicator in a process shares them. */
const plans = new Map<string, Planned>();

/** For one pattern, root and request of an algorithm, how many ranges of sizes are remembered. */
const KEPT_RANGES = 256;

/** A partial result is wider than an element by a power of two, whose exponent is below this. */
const WIDENINGS = 5;

/** A call in pieces has two stages for a whole piece, and two for its last. */
const KEPT_STAGES = 4;

interface Range {
  readonly least: number;
  readonly most: number;
  readonly routine: CollectiveRoutine;
}

/** Selects a routine for each call. It remembers for which sizes each was selected, so a new count costs nothing. */
export class Routines {
  private readonly ranges = new Map<number, Range[]>();
  /** For each pattern, the numbers of its latest call, which the next mostly has too, whatever its buffers. */
  private readonly latest = PATTERNS.map((): CallShape | undefined => undefined);
  private readonly stages: CallShape[] = [];
  private readonly byPlan = new Map<string, CollectiveRoutine>();

  constructor(private readonly group: Group) {}

  shapeOf(request: FixedRequest): CallShape {
    const { code } = patternTraits(request.pattern);
    const latest = this.latest[code];
    if (!request.blocks && latest?.fits(request)) return latest;
    const shape = new CallShape(this.select(request), request, this.group.size, fingerprintFor(request.descriptor));
    if (!request.blocks) this.latest[code] = shape;
    return shape;
  }

  /** For a collective that is one stage of a call. Its tiles answer for the whole call too. */
  stageOf(request: FixedRequest, call: Fingerprint): CallShape {
    const { stages } = this;
    const fingerprint = fingerprintFor(request.descriptor).add(call);
    for (let index = 0; !request.blocks && index < stages.length; index++)
      if (stages[index].fingerprint.equals(fingerprint) && stages[index].fits(request)) return stages[index];
    const shape = new CallShape(this.select(request), request, this.group.size, fingerprint);
    if (!request.blocks && stages.push(shape) > KEPT_STAGES) stages.shift();
    return shape;
  }

  private select({ pattern, descriptor, input, blocks, variant }: FixedRequest): CollectiveRoutine {
    const { count = 0, root = 0, op } = descriptor;
    // Only the direct plans allow blocks of different lengths.
    const algorithm = blocks ? 'direct' : descriptor.algorithm;
    const choice = algorithm === undefined ? ALGORITHMS.length : algorithmCode(algorithm);
    const code = 2 * patternTraits(pattern).code + (variant ? 1 : 0);
    const { dtype } = input;
    const widening =
      op && this.group.topology.costOf ? elementBytes(accumulatorOf(dtype, op)) / elementBytes(dtype) : 1;
    const key =
      WIDENINGS * (2 * (root * (ALGORITHMS.length + 1) + choice) * PATTERNS.length + code) +
      (31 - Math.clz32(widening));
    const bytes = count * elementBytes(dtype);
    const ranges = this.ranges.get(key);
    for (let index = 0; ranges && index < ranges.length; index++) {
      const { least, most, routine } = ranges[index];
      if (least <= bytes && bytes <= most) return routine;
    }
    return this.selectAnew(key, algorithm ?? 'auto', { pattern, bytes, root, dtype, op }, variant);
  }

  private selectAnew(
    key: number,
    requested: Algorithm | 'auto',
    call: Omit<Facts, 'size' | 'topology'>,
    variant: Variant | undefined,
  ) {
    const { rank, size, topology } = this.group;
    const { pattern, bytes, root } = call;
    const facts = { ...call, size, topology };
    const { algorithm, divide, runLength } = select(requested, facts);
    const name = `${pattern} ${algorithm} ${divide} ${root} ${rank} ${size} ${runLength} ${variant}`;
    const plan = () => planned(pattern, algorithm, { rank, size, root, divide, runLength, variant });
    const make = () => new CollectiveRoutine(this.group, cached(plans, name, plan));
    const routine = cached(this.byPlan, name, make);
    const ranges = cached(this.ranges, key, (): Range[] => []);
    // Many communicators only ever make calls of one size.
    const [least, most] = ranges.length === 0 ? [bytes, bytes] : sizesAlike(facts);
    if (ranges.push({ least, most, routine }) > KEPT_RANGES) ranges.shift();
    return routine;
  }
}
