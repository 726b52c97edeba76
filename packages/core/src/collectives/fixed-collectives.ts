import { Group } from '../progress/group.js';
import { Sequence } from './sequence.js';
import { Routines, CollectiveRoutine, type RoutineTask } from './routines.js';
import { type FixedName, checkRequest } from '../call/shared-counts.js';
import { type Result, type Prepared } from '../call/results.js';
import { CclError, invalid, inCall } from '../errors.js';
import { isPattern } from '../plan/pattern.js';
import { freeingOnFailure } from '../call/allocations.js';
import { lasting, isIntact } from '../call/view.js';
import { fingerprintFor } from '../backend/fingerprint.js';
import { type FixedRequest } from '../call/request.js';
import { type Inspector } from '../backend/inspector.js';
import { type Start } from '../plan/work.js';
import { fixedFootprint } from '../call/footprint.js';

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
        const routine = routines.select(request);
        const task = routine.taskOf(request, fingerprintFor(request.descriptor));
        // This refuses the buffers of another device.
        routine.startOf(task, false);
        const start = (): Promise<Result> => {
          group.inspector?.enter(start);
          return sequence.attempt(name, () => {
            if (isIntact(request.input) && isIntact(request.output)) return this.launch(request, routine, task);
            throw new CclError('INVALID_ARGUMENT', 'a prepared buffer has been freed or detached');
          });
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

  private start(request: FixedRequest): Promise<Result> {
    const routine = this.routines.select(request);
    return this.launch(request, routine, routine.taskOf(request, fingerprintFor(request.descriptor)));
  }

  private launch(request: FixedRequest, routine: CollectiveRoutine, task: RoutineTask): Promise<Result> {
    const { group, sequence } = this;
    const { result: output, counts } = request;
    const start = routine.startOf(task, sequence.repeats(task.fingerprint));
    const stats = routine.statsOf(task);
    const result = counts ? { output, stats, counts: [...counts] } : { output, stats };
    if (!group.inspector) return sequence.start(request, task.fingerprint, start, result);
    return this.launchInspected(group.inspector, request, task, start, result);
  }

  private launchInspected(
    inspector: Inspector,
    request: FixedRequest,
    task: RoutineTask,
    start: Start,
    result: Result,
  ) {
    const issue = () => this.sequence.start(request, task.fingerprint, start, result);
    return inspector.hold(fixedFootprint(request, this.group), issue);
  }
}
