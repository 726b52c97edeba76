import { rejected } from '../call/call-promise.js';
import { isBufferList } from '../call/list.js';
import type { Binding, Prepared } from '../call/results.js';
import type { FixedName } from '../call/shared-counts.js';
import { isIntact } from '../call/view.js';
import { CclError, inCall, invalid } from '../errors.js';
import { isPattern } from '../plan/pattern.js';
import type { Parts } from './parts.js';

type Name = FixedName | 'batch';

function bind<C extends object>(
  { collectives, fusion, pointToPoint }: Parts<C>,
  name: Name,
  data: unknown,
  options: unknown,
): Binding<unknown> {
  if (name === 'batch') return pointToPoint.bindBatch(data, options);
  if ((name === 'allReduce' || name === 'broadcast') && isBufferList(data)) return fusion.bind(name, data, options);
  if (isPattern(name) || name === 'allToAllVC' || name === 'reduceScatterV')
    return collectives.bind(name, data, options);
  throw invalid('the call', "the name of a collective whose sizes every rank knows, or 'batch'", name);
}

/** Checks a call once. It throws if an argument is wrong. */
export function prepare<C extends object>(
  parts: Parts<C>,
  name: Name,
  data: unknown,
  options: unknown,
): Prepared<unknown> {
  const {
    sequence,
    context: { group },
  } = parts;
  try {
    if (group.closed) throw new CclError('CLOSED', 'this communicator has been closed');
    const { views, issue } = bind(parts, name, data, options);
    const start = (): Promise<unknown> => {
      group.sites?.enter(start);
      try {
        if (views.every(isIntact)) return group.refusal() ?? issue();
        throw new CclError('INVALID_ARGUMENT', 'a prepared buffer has been freed or detached');
      } catch (error) {
        return name === 'batch' ? (group.refusal() ?? rejected(inCall(name, error))) : sequence.refuse(name, error);
      }
    };
    return { start };
  } catch (error) {
    throw inCall('prepare', error);
  }
}
