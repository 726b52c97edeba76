import { checkLimits, limitsAnd, readLimits, readOptions } from '../call/options.js';
import { checkBatch, checkRecv, checkSend, checkShaped, type Received, type ReceivedArray } from '../call/transfer.js';
import { type View, viewOf } from '../call/view.js';
import { onHost } from '../data/memory.js';
import { invalid } from '../errors.js';
import type { Group } from './group.js';
import type { Outcome, Transfers } from './transfers.js';

const SEND_ARRAY = limitsAnd('to', 'tag');
const RECV_ARRAY = limitsAnd('from', 'tag');
const SEND = limitsAnd('to', 'tag', 'dtype');
const RECV = limitsAnd('from', 'tag', 'dtype');

/** The calls between two ranks: it checks each, and posts it as transfers. */
export class PointToPoint {
  constructor(
    private readonly group: Group,
    private readonly transfers: Transfers,
  ) {}

  send(data: unknown, given: unknown): Promise<void> {
    return this.group.attempt('send', () => {
      const options = readOptions(given, SEND);
      const send = checkSend(viewOf('data', data, options.dtype), options, this.group.size);
      return this.transfers.post([send], checkLimits(options), () => {});
    });
  }

  recv(data: unknown, given: unknown): Promise<Received | undefined> {
    return this.group.attempt('recv', () => {
      const options = readOptions(given, RECV);
      const recv = checkRecv(viewOf('data', data, options.dtype), options, this.group.size);
      return this.transfers.post([recv], checkLimits(options), ([outcome]) => received(outcome));
    });
  }

  batch(items: unknown, given: unknown): Promise<(Received | undefined)[]> {
    return this.group.attempt('batch', () =>
      this.transfers.post(checkBatch(items, this.group.size), readLimits(given), (all) => all.map(received)),
    );
  }

  sendArray(array: unknown, given: unknown): Promise<void> {
    return this.group.attempt('sendArray', () => {
      const options = readOptions(given, SEND_ARRAY);
      const { view, shape } = checkShaped(array);
      return this.transfers.post(
        [{ ...checkSend(view, options, this.group.size), shape }],
        checkLimits(options),
        () => {},
      );
    });
  }

  recvArray(given: unknown): Promise<ReceivedArray> {
    return this.group.attempt('recvArray', () => {
      const options = readOptions(given, RECV_ARRAY);
      if (options.from === null) throw invalid('from', `a rank or 'any', to have an array to give`, null);
      return this.transfers.post(
        [checkRecv(undefined, options, this.group.size)],
        checkLimits(options),
        ([outcome]) => {
          const { from, shape, view } = outcome as { from: number; shape: number[]; view: View };
          return { dtype: view.dtype, shape, data: onHost(view.memory), from };
        },
      );
    });
  }
}

function received(outcome: Outcome): Received | undefined {
  return outcome && { output: (outcome.view as View).data, from: outcome.from };
}
