import { plansFor } from '../algorithms/catalogue.js';
import type { Bound } from '../backend/endpoint.js';
import { describe, digestOf } from '../call/descriptor.js';
import type { FixedRequest } from '../call/request.js';
import { elementBytes } from '../data/dtype.js';
import { bytesSent } from '../plan/lower.js';
import { select } from '../select/select.js';
import { cached } from './cached.js';
import type { Group } from './group.js';
import type { Stats } from './results.js';

/** A plan depends on nothing but its key, so every communicator in a process shares them. */
const plans = new Map<string, ReturnType<typeof plansFor>>();

interface Binding {
  /** The call's description. */
  readonly text: string;
  readonly bound: Bound;
  /** The work for a call that repeats the one before, where that is less. */
  readonly repeated: (() => Bound) | undefined;
  readonly stats: Stats;
}

/** Turns checked calls into bound work: selects, plans and binds, and remembers the outcome. */
export class Binder {
  private readonly bindings = new Map<string, Binding>();

  constructor(private readonly group: Group) {}

  bind(request: FixedRequest): Binding {
    const text = describe(request.descriptor);
    const key = `${request.pattern} ${request.stride} ${request.output.dtype} ${text}`;
    return cached(this.bindings, key, () => this.bindAnew(request, text));
  }

  private bindAnew({ pattern, descriptor, input, output, blocks }: FixedRequest, text: string): Binding {
    const { rank, size, topology, route, endpoint } = this.group;
    const { count = 0, root = 0, op, digest } = descriptor;
    // Only the direct plans allow blocks of different lengths.
    const requested = digest === undefined ? (descriptor.algorithm ?? 'auto') : 'direct';
    const facts = { pattern, bytes: count * elementBytes(input.dtype), size, root, topology };
    const { algorithm, divide, runLength } = select(requested, facts);
    const [plan, lighter] = cached(
      plans,
      `${pattern} ${algorithm} ${divide} ${root} ${rank} ${size} ${runLength}`,
      () => plansFor(pattern, algorithm, { rank, size, root, divide, runLength }),
    );
    const stream = this.group.stream(0);
    const work = {
      plan,
      pattern,
      blocks: blocks(),
      dtype: input.dtype,
      outputDtype: output.dtype,
      op,
      route,
      stream,
      together: true,
      fingerprint: digestOf(text),
    };
    const stats = Object.freeze({ algorithm, steps: plan.rounds, transferredBytes: bytesSent(work) });
    let again: Bound | undefined;
    const repeated = lighter && (() => (again ??= endpoint.bind({ ...work, plan: lighter })));
    return { text, bound: endpoint.bind(work), repeated, stats };
  }
}
