import type { Inspector } from '../backend/inspector.js';
import { freeingOnFailure } from '../call/allocations.js';
import { fixedFootprint } from '../call/footprint.js';
import type { FixedRequest } from '../call/request.js';
import type { Prepared, Result } from '../call/results.js';
import { checkRequest, type FixedName } from '../call/shared-counts.js';
import { isIntact, lasting } from '../call/view.js';
import { CclError, inCall, invalid } from '../errors.js';
import { isPattern } from '../plan/pattern.js';
import type { Start } from '../plan/work.js';
import type { Group } from '../progress/group.js';
import type { CallShape } from './call-shape.js';
import type { Routines } from './routines.js';
import type { Sequence } from './sequence.js';

/** Issues the collectives whose sizes every rank knows. */
export class FixedCollectives {
  constructor(
    private readonly group: Group,
    private readonly sequence: Sequence,
    private readonly routines: Routines,
  ) {}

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

  prepare(name: FixedName, data: unknown, options: unknown): Prepared {
    const { group, sequence, routines } = this;
    try {
      if (group.closed) throw new CclError('CLOSED', 'this communicator has been closed');
      if (!isPattern(name) && name !== 'allToAllVC' && name !== 'reduceScatterV') {
        throw invalid('the call', 'the name of a collective whose sizes every rank knows', name);
      }
      return freeingOnFailure((allocations) => {
        const checked = checkRequest(name, data, options, allocations.by(group));
        const request = { ...checked, input: lasting(checked.input), output: lasting(checked.output) };
        const shape = routines.shapeOf(request);
        // This refuses the buffers of another device.
        shape.on(request, false);
        const start = (): Promise<Result> => {
          group.inspector?.enter(start);
          try {
            if (isIntact(request.input) && isIntact(request.output))
              return group.refusal() ?? this.launch(request, shape);
            throw new CclError('INVALID_ARGUMENT', 'a prepared buffer has been freed or detached');
          } catch (error) {
            return sequence.refuse(name, error);
          }
        };
        return { start };
      });
    } catch (error) {
      throw inCall('prepare', error);
    }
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
    return this.launch(request, this.routines.shapeOf(request));
  }
}
