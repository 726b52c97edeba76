import type { Pattern } from '../algorithms/algorithm.js';
import type { Start } from '../backend/endpoint.js';
import { checkFixed, isPattern, NO_DATA } from '../call/fixed.js';
import { fixedFootprint } from '../call/footprint.js';
import { OptionsSnapshot } from '../call/options-snapshot.js';
import type { Caller, FixedRequest } from '../call/request.js';
import { checkAllToAllVC, checkReduceScatterV } from '../call/shared-counts.js';
import { isIntact } from '../call/view.js';
import { isTypedArray } from '../data/typed-array.js';
import { CclError, inCall, invalid } from '../errors.js';
import { freeingOnFailure } from './allocations.js';
import { announced } from './announce.js';
import type { Binder } from './binder.js';
import type { Group } from './group.js';
import type { Prepared, Result } from './results.js';
import type { Launch, Sequence } from './sequence.js';

/** The collectives whose sizes every rank knows. */
export type FixedName = Pattern | 'allToAllVC' | 'reduceScatterV';

export function checkRequest(name: FixedName, data: unknown, options: unknown, caller: Caller): FixedRequest {
  if (name === 'allToAllVC') return checkAllToAllVC(data, options, caller);
  if (name === 'reduceScatterV') return checkReduceScatterV(data, options, caller);
  return checkFixed(name, data, options, caller);
}

/** The last call that was made on a buffer. */
interface Memo {
  readonly name: FixedName;
  readonly options: OptionsSnapshot;
  readonly launch: Launch<Result>;
}

/** Issues the collectives whose sizes every rank knows. A call that repeats the last on its buffer skips the checks. */
export class Collectives {
  private readonly memos = new WeakMap<object, Memo>();

  constructor(
    private readonly group: Group,
    private readonly sequence: Sequence,
    private readonly binder: Binder,
  ) {}

  issue(name: FixedName, data: unknown, options: unknown): Promise<Result> {
    const memo = this.memos.get((data ?? NO_DATA) as object);
    if (memo?.name === name && memo.options.matches(options) && isUsable(memo.launch)) {
      return this.sequence.start(memo.launch);
    }
    return this.issueAnew(name, data, options);
  }

  prepare(name: FixedName, data: unknown, options: unknown): Prepared {
    let launch: Launch<Result>;
    try {
      if (this.group.closed) throw new CclError('CLOSED', 'this communicator has been closed');
      if (!isPattern(name) && name !== 'allToAllVC' && name !== 'reduceScatterV') {
        throw invalid('the call', 'the name of a collective whose sizes every rank knows', name);
      }
      launch = this.allocating(data, (caller) => this.launchOf(checkRequest(name, data, options, caller)));
    } catch (error) {
      throw inCall('prepare', error);
    }
    const { sequence } = this;
    const { inspector } = this.group.endpoint;
    const start = () =>
      isUsable(launch)
        ? sequence.start(launch)
        : sequence.refuse(name, new CclError('INVALID_ARGUMENT', 'a prepared buffer has been freed or detached'));
    return { start: inspector ? announced(start, () => inspector) : start };
  }

  private launchOf(request: FixedRequest): Launch<Result> {
    const { descriptor, limits, input, output, counts } = request;
    const { text, bound, repeated, stats } = this.binder.bind(request);
    const result = counts ? { output: request.result, stats, counts } : { output: request.result, stats };
    const start = bound(input.memory, output.memory);
    const footprint = () => fixedFootprint(request, this.group);
    const again: Start = !repeated
      ? start
      : (call) => {
          launch.again = repeated()(input.memory, output.memory);
          return launch.again(call);
        };
    const launch = {
      descriptor,
      text,
      limits,
      start,
      again,
      input,
      output,
      footprint,
      result: Promise.resolve(Object.freeze(result)),
    };
    return launch;
  }

  private issueAnew(name: FixedName, data: unknown, options: unknown): Promise<Result> {
    return this.sequence.attempt(name, () =>
      this.allocating(data, (caller) => {
        const request = checkRequest(name, data, options, caller);
        const launch = this.launchOf(request);
        // A list of counts may be changed in place, which comparing the options would miss.
        if (!request.allocated && !request.counts && typeof (data ?? NO_DATA) === 'object') {
          this.memos.set((data ?? NO_DATA) as object, { name, options: new OptionsSnapshot(options), launch });
        }
        return this.sequence.start(launch);
      }),
    );
  }

  /** The output for a typed array is one too, which needs no freeing. */
  private allocating<T>(data: unknown, call: (caller: Caller) => T): T {
    const { group } = this;
    return isTypedArray(data) ? call(group) : freeingOnFailure((allocations) => call(allocations.by(group)));
  }
}

function isUsable({ input, output }: Launch<Result>): boolean {
  return isIntact(input) && isIntact(output);
}
