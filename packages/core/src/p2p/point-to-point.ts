import type { Footprint } from '../backend/inspector.js';
import { freeingOnFailure } from '../call/allocations.js';
import { decodeObject, encodeObject } from '../call/object-codec.js';
import {
  checkFlag,
  checkLimits,
  checkNames,
  type Limits,
  limitsAnd,
  readLimits,
  type Unchecked,
} from '../call/options.js';
import type { Binding } from '../call/results.js';
import {
  checkPeer,
  checkShaped,
  checkTag,
  checkWantedTag,
  type Delivery,
  type Probed,
  type Received,
  type ReceivedArray,
  type ReceivedObject,
} from '../call/transfer.js';
import type { Kind } from '../call/transfer-text.js';
import { bytesIn, lasting, newViewLike, overlaps, type View, viewOf } from '../call/view.js';
import { onHost } from '../data/memory.js';
import { checkList } from '../data/scalars.js';
import { invalid } from '../errors.js';
import type { Group } from '../progress/group.js';
import type { Mover } from './mover.js';
import { Posting, type PostingParts, type Present } from './posting.js';
import { Transfer } from './transfer.js';

const SEND_VALUE = limitsAnd('to', 'tag');
const RECV_VALUE = limitsAnd('from', 'tag');
const SEND = limitsAnd('to', 'tag', 'dtype');
const RECV = limitsAnd('from', 'tag', 'dtype', 'partial');
const SEND_ITEM = ['send', 'to', 'tag', 'dtype'];
const RECV_ITEM = ['recv', 'from', 'tag', 'dtype', 'partial'];

/** In a batch of more transfers than this, two count as overlapping if they so much as share a buffer. */
const MOST_COMPARED = 128;

const nothing = () => undefined;

type Receipt = (Received & Delivery) | undefined;

const receivedOf = ({ isSend, view, from, heard: { tag, count } }: Transfer): Receipt =>
  isSend ? undefined : { output: (view as View).data, from, tag, count };
const presentOne = (transfers: readonly Transfer[]) => receivedOf(transfers[0]);
const presentAll = (transfers: readonly Transfer[]) => transfers.map(receivedOf);

function presentArray([
  {
    view,
    shape,
    from,
    heard: { tag, dtype, count },
  },
]: readonly Transfer[]): ReceivedArray & Delivery {
  return { dtype, shape: shape as number[], data: onHost((view as View).memory), from: from as number, tag, count };
}

function presentObject([{ view, from, heard }]: readonly Transfer[]): ReceivedObject<unknown> {
  return { value: decodeObject(bytesIn(view as View)), from: from as number, tag: heard.tag };
}

function presentProbe([
  {
    from,
    heard: { tag, dtype, count },
  },
]: readonly Transfer[]): Probed {
  return { from: from as number, tag, dtype, count };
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
      return this.post(
        [this.checkSend('buffer', viewOf('data', data, options.dtype), options)],
        checkLimits(options),
        nothing,
      );
    });
  }

  recv(data: unknown, given: unknown): Promise<Receipt> {
    return this.group.attempt('recv', () => {
      const options = checkNames(given, RECV);
      const receive = this.checkRecv(viewOf('data', data, options.dtype), options);
      return this.post([receive], checkLimits(options), presentOne);
    });
  }

  batch(items: unknown, given: unknown): Promise<Receipt[]> {
    return this.group.attempt('batch', () => {
      const transfers = checkList('items', items).map((item, index) => this.checkItem(item, index));
      return this.postBatch(transfers, readLimits(given), receivesOverSends(transfers));
    });
  }

  /** It throws if an argument is wrong. */
  bindBatch(items: unknown, given: unknown): Binding<Receipt[]> {
    const checked = checkList('items', items).map((item, index) => this.checkItem(item, index));
    for (const transfer of checked) transfer.view = lasting(transfer.view as View);
    const [views, limits, clashes] = [
      checked.map(({ view }) => view as View),
      readLimits(given),
      receivesOverSends(checked),
    ];
    const issue = () => {
      const transfers = checked.map((transfer) => transfer.repeated());
      return this.postBatch(transfers, limits, clashes && receivesOverSends(transfers));
    };
    return { views, issue };
  }

  sendArray(array: unknown, given: unknown): Promise<void> {
    return this.group.attempt('sendArray', () => {
      const options = checkNames(given, SEND_VALUE);
      const { view, shape } = checkShaped(array);
      return this.post([this.checkSend('array', view, options, shape)], checkLimits(options), nothing);
    });
  }

  sendObject(value: unknown, given: unknown): Promise<void> {
    return this.group.attempt('sendObject', () => {
      const options = checkNames(given, SEND_VALUE);
      return this.post(
        [this.checkSend('object', viewOf('value', encodeObject(value)), options)],
        checkLimits(options),
        nothing,
      );
    });
  }

  recvArray(given: unknown): Promise<ReceivedArray & Delivery> {
    return this.learn('recvArray', 'array', given, presentArray);
  }

  recvObject(given: unknown): Promise<ReceivedObject<unknown>> {
    return this.learn('recvObject', 'object', given, presentObject);
  }

  probe(given: unknown): Promise<Probed> {
    return this.learn('probe', 'probe', given, presentProbe);
  }

  /** A receive that brings no buffer. */
  private learn<T>(name: string, kind: Kind, given: unknown, present: Present<T>): Promise<T> {
    return this.group.attempt(name, () => {
      const options = checkNames(given, RECV_VALUE);
      const from = checkPeer('from', options.from, this.group.size);
      if (from === null)
        throw invalid(
          'from',
          `a rank or 'any', to have ${kind === 'probe' ? 'a message' : `an ${kind}`} to give`,
          null,
        );
      return this.post(
        [new Transfer(false, kind, from, checkWantedTag(options.tag), undefined)],
        checkLimits(options),
        present,
      );
    });
  }

  private postBatch(transfers: readonly Transfer[], limits: Limits, clashing: readonly Transfer[] | undefined) {
    return clashing ? this.postApart(transfers, clashing, limits) : this.post(transfers, limits, presentAll);
  }

  private checkSend(kind: Kind, view: View, { to, tag }: Unchecked, shape?: readonly number[]): Transfer {
    return new Transfer(true, kind, checkPeer('to', to, this.group.size), checkTag(tag), view, shape);
  }

  private checkRecv(view: View, { from, tag, partial }: Unchecked): Transfer {
    const kind = partial !== undefined && checkFlag('partial', partial) ? 'partial' : 'buffer';
    return new Transfer(false, kind, checkPeer('from', from, this.group.size), checkWantedTag(tag), view);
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
    return isSend ? this.checkSend('buffer', view, options) : this.checkRecv(view, options);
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
      const present: Present<Receipt[]> = async (_, orderings) => {
        for (const [index, receive] of clashing.entries()) receive.view = places[index];
        const results = presentAll(transfers);
        const filled = clashing.map(({ heard }) => ({ offset: 0, length: heard.count }));
        await Promise.all(views.map((view, at) => mover.copy(view, places[at], orderings, filled[at], filled[at])));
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
