import type { Footprint } from '../backend/inspector.js';
import { freeingOnFailure } from '../call/allocations.js';
import { checkLimits, checkNames, type Limits, limitsAnd, readLimits, type Unchecked } from '../call/options.js';
import { checkPeer, checkShaped, checkTag, type Received, type ReceivedArray } from '../call/transfer.js';
import { newViewLike, overlaps, type View, viewOf } from '../call/view.js';
import { onHost } from '../data/memory.js';
import { checkList } from '../data/scalars.js';
import { invalid } from '../errors.js';
import type { Group } from '../progress/group.js';
import type { Mover } from './mover.js';
import { Posting, type PostingParts, type Present } from './posting.js';
import { Transfer } from './transfer.js';

const SEND_ARRAY = limitsAnd('to', 'tag');
const RECV_ARRAY = limitsAnd('from', 'tag');
const SEND = limitsAnd('to', 'tag', 'dtype');
const RECV = limitsAnd('from', 'tag', 'dtype');
const SEND_ITEM = ['send', 'to', 'tag', 'dtype'];
const RECV_ITEM = ['recv', 'from', 'tag', 'dtype'];

/** In a batch of more transfers than this, two count as overlapping if they so much as share a buffer. */
const MOST_COMPARED = 128;

const nothing = () => undefined;

const receivedOf = ({ isSend, view, from }: Transfer): Received | undefined =>
  isSend ? undefined : { output: (view as View).data, from };
const presentOne = (transfers: readonly Transfer[]) => receivedOf(transfers[0]);
const presentAll = (transfers: readonly Transfer[]) => transfers.map(receivedOf);

function presentArray([{ view, shape, from }]: readonly Transfer[]): ReceivedArray {
  const { dtype, memory } = view as View;
  return { dtype, shape: shape as number[], data: onHost(memory), from: from as number };
}

/** The calls between two ranks: it checks each, and posts it as transfers. */
export class PointToPoint {
  private readonly group: Group;

  constructor(
    private readonly parts: PostingParts,
    private readonly mover: Mover,
  ) {
    this.group = parts.group;
  }

  send(data: unknown, given: unknown): Promise<void> {
    return this.group.attempt('send', () => {
      const options = checkNames(given, SEND);
      return this.post([this.checkSend(viewOf('data', data, options.dtype), options)], checkLimits(options), nothing);
    });
  }

  recv(data: unknown, given: unknown): Promise<Received | undefined> {
    return this.group.attempt('recv', () => {
      const options = checkNames(given, RECV);
      const receive = this.checkRecv(viewOf('data', data, options.dtype), options);
      return this.post([receive], checkLimits(options), presentOne);
    });
  }

  batch(items: unknown, given: unknown): Promise<(Received | undefined)[]> {
    return this.group.attempt('batch', () => {
      const transfers = checkList('items', items).map((item, index) => this.checkItem(item, index));
      const limits = readLimits(given);
      const clashing = receivesOverSends(transfers);
      return clashing ? this.postApart(transfers, clashing, limits) : this.post(transfers, limits, presentAll);
    });
  }

  sendArray(array: unknown, given: unknown): Promise<void> {
    return this.group.attempt('sendArray', () => {
      const options = checkNames(given, SEND_ARRAY);
      const { view, shape } = checkShaped(array);
      return this.post([this.checkSend(view, options, shape)], checkLimits(options), nothing);
    });
  }

  recvArray(given: unknown): Promise<ReceivedArray> {
    return this.group.attempt('recvArray', () => {
      const options = checkNames(given, RECV_ARRAY);
      const receive = this.checkRecv(undefined, options);
      if (receive.peer === null) throw invalid('from', `a rank or 'any', to have an array to give`, null);
      return this.post([receive], checkLimits(options), presentArray);
    });
  }

  private checkSend(view: View, { to, tag }: Unchecked, shape?: readonly number[]): Transfer {
    return new Transfer(true, checkPeer('to', to, this.group.size), checkTag(tag), view, shape);
  }

  private checkRecv(view: View | undefined, { from, tag }: Unchecked): Transfer {
    return new Transfer(false, checkPeer('from', from, this.group.size), checkTag(tag), view);
  }

  private checkItem(item: unknown, index: number): Transfer {
    const isSend = typeof item === 'object' && item !== null && 'send' in item;
    if (typeof item !== 'object' || item === null || isSend === 'recv' in item)
      throw invalid(`items[${index}]`, 'an object with either send or recv', item);
    const options = checkNames(item, isSend ? SEND_ITEM : RECV_ITEM);
    const data = isSend ? options.send : options.recv;
    const { dtype } = options;
    let view: View;
    try {
      view = viewOf('data', data, dtype);
    } catch {
      // The item's name is put together only for the error.
      view = viewOf(`items[${index}].${isSend ? 'send' : 'recv'}`, data, dtype);
    }
    return isSend ? this.checkSend(view, options) : this.checkRecv(view, options);
  }

  private post<T>(transfers: readonly Transfer[], limits: Limits, present: Present<T>): Promise<T> {
    const posting = new Posting(this.parts, transfers, present);
    return this.group.inspector ? this.postHeld(posting, footprintOf(transfers), limits) : posting.post(limits);
  }

  private postHeld<T>(posting: Posting<T>, footprint: Footprint, limits: Limits): Promise<T> {
    return this.group.hold(
      () => footprint,
      () => posting.post(limits),
    );
  }

  /**
   * A batch's sends carry what their buffers held when it was issued. So a receive that would overwrite one goes to a
   * buffer of its own, and is copied into place once all the transfers have finished.
   */
  private postApart(transfers: readonly Transfer[], clashing: readonly Transfer[], limits: Limits) {
    const { group, mover } = this;
    const [footprint, places] = [footprintOf(transfers), clashing.map(({ view }) => view as View)];
    return freeingOnFailure((spares) => {
      const views = places.map((place) => newViewLike(place, place.length, spares.on(group.device)));
      const present: Present<(Received | undefined)[]> = async (_, orderings) => {
        for (const [index, receive] of clashing.entries()) receive.view = places[index];
        const results = presentAll(transfers);
        await Promise.all(views.map((view, index) => mover.copy(view, places[index], orderings)));
        spares.free();
        return results;
      };
      for (const [index, receive] of clashing.entries()) receive.view = views[index];
      return this.postHeld(new Posting(this.parts, transfers, present), footprint, limits);
    });
  }
}

const viewsOf = (transfers: readonly Transfer[], sends: boolean) =>
  transfers.flatMap(({ isSend, peer, view }) => (isSend === sends && peer !== null && view) || []);

function footprintOf(transfers: readonly Transfer[]): Footprint {
  return { reads: viewsOf(transfers, true), writes: viewsOf(transfers, false) };
}

/** The receives whose buffers overlap a send's, if there are any. */
function receivesOverSends(transfers: readonly Transfer[]): Transfer[] | undefined {
  const sent =
    transfers.length > MOST_COMPARED ? new Set(viewsOf(transfers, true).map(({ buffer }) => buffer)) : undefined;
  let clashing: Transfer[] | undefined;
  for (const receive of transfers) {
    if (receive.isSend || receive.peer === null) continue;
    const view = receive.view as View;
    const clashes =
      sent?.has(view.buffer) ?? transfers.some((send) => send.isSend && overlaps(view, send.view as View));
    if (clashes && !clashing?.push(receive)) clashing = [receive];
  }
  return clashing;
}
