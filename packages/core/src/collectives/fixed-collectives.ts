import type { Inspector } from '../backend/inspector.js';
import { freeingOnFailure } from '../call/allocations.js';
import { fixedFootprint } from '../call/footprint.js';
import type { Extension, FixedRequest } from '../call/request.js';
import type { Binding, Result } from '../call/results.js';
import { checkRequest, type FixedName } from '../call/shared-counts.js';
import { lasting } from '../call/view.js';
import type { Start } from '../plan/work.js';
import type { Group } from '../progress/group.js';
import type { CallShape } from './call-shape.js';
import { fillWithIdentity, reduceWithIndices, scanAverage } from './extensions.js';
import { meet, relay } from './relay.js';
import type { Routines } from './routines.js';
import type { Sequence, Turn } from './sequence.js';
import { type StageParts, Stages } from './stages.js';

/** Issues the collectives whose sizes every rank knows. */
export class FixedCollectives {
  private readonly group: Group;
  private readonly routines: Routines;

  constructor(
    private readonly parts: StageParts,
    private readonly sequence: Sequence,
  ) {
    ({ group: this.group, routines: this.routines } = parts);
  }

  issue(name: FixedName, data: unknown, options: unknown): Promise<Result> {
    const { group } = this;
    try {
      // The output for a typed array is one too, which needs no freeing.
      const isPlain = data === undefined || ArrayBuffer.isView(data);
      return (
        group.refusal() ??
        (isPlain ? this.start(checkRequest(name, data, options, group)) : this.issueAllocating(name, data, options))
      );
    } catch (error) {
      return this.sequence.refuse(name, error);
    }
  }

  /** It throws if an argument is wrong. */
  bind(name: FixedName, data: unknown, options: unknown): Binding<Result> {
    return freeingOnFailure((allocations) => {
      const checked = checkRequest(name, data, options, allocations.by(this.group));
      const request = { ...checked, input: lasting(checked.input), output: lasting(checked.output) };
      const { input, output, extension } = request;
      const views = extension?.indices ? [input, output, extension.indices] : [input, output];
      if (extension) return { views, issue: () => this.start(request) };
      const shape = this.routines.shapeOf(request);
      // This refuses the buffers of another device.
      shape.on(request, false);
      return { views, issue: () => this.launch(request, shape) };
    });
  }

  private issueAllocating(name: FixedName, data: unknown, options: unknown): Promise<Result> {
    return freeingOnFailure((allocations) => this.start(checkRequest(name, data, options, allocations.by(this.group))));
  }

  private launch(request: FixedRequest, shape: CallShape): Promise<Result> {
    const { group, sequence } = this;
    const { result: output, counts } = request;
    const start = shape.on(request, sequence.repeats(shape.fingerprint));
    const stats = shape.stats();
    const result = counts ? { output, stats, counts: [...counts] } : { output, stats };
    if (!group.inspector) return sequence.start(request, shape, start, result);
    return this.launchInspected(group.inspector, request, shape, start, result);
  }

  private launchInspected(inspector: Inspector, request: FixedRequest, shape: CallShape, start: Start, result: Result) {
    return inspector.hold(fixedFootprint(request, this.group), () =>
      this.sequence.start(request, shape, start, result),
    );
  }

  private start(request: FixedRequest): Promise<Result> {
    return request.extension
      ? this.startExtended(request, request.extension)
      : this.launch(request, this.routines.shapeOf(request));
  }

  private startExtended(request: FixedRequest, { op, indices }: Extension): Promise<Result> {
    const { group, parts, sequence } = this;
    const { descriptor, limits, result: output, counts } = request;
    for (const view of indices ? [request.input, request.output, indices] : [request.input, request.output])
      parts.mover.checkOwn(view);
    const hold = (issue: () => Promise<Result>) => group.hold(() => fixedFootprint(request, group), issue);
    if (descriptor.exclusive && !op) {
      // To the other ranks it is an ordinary call.
      const shape = this.routines.shapeOf(request);
      const start = shape.on(request, sequence.repeats(shape.fingerprint));
      const fill = (turn: Turn) => fillWithIdentity(new Stages(parts, turn), request);
      return hold(() =>
        sequence.startInLine(request, shape.fingerprint, start, { output, stats: shape.stats() }, fill),
      );
    }
    const body = async (turn: Turn) => {
      const stages = new Stages(parts, turn);
      if (op) {
        await meet(stages);
        await relay(stages, request, op);
      } else await (indices ? reduceWithIndices(stages, request, indices) : scanAverage(stages, request));
      if (descriptor.exclusive && group.rank === 0) await fillWithIdentity(stages, request);
      const { stats } = stages;
      return indices
        ? { output, stats, indices: indices.data }
        : counts
          ? { output, stats, counts: [...counts] }
          : { output, stats };
    };
    return hold(() => sequence.run(descriptor, limits, body));
  }
}
