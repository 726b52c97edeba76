import { kept, type Payload } from '../backend/envelope.js';
import { ANY, ANY_TAG } from '../call/transfer.js';
import { callText } from '../call/transfer-text.js';
import { newView, sliceOf, type View } from '../call/view.js';
import { elementBytes } from '../data/dtype.js';
import type { Basics } from '../progress/context.js';
import type { Group } from '../progress/group.js';
import type { Messenger } from '../progress/messenger.js';
import { Arrivals, type Sent } from './arrivals.js';
import { MatchQueues, older } from './match-queues.js';
import { checkLearnedSize, finishAfter, type Mover, wholeOf } from './mover.js';
import type { Transfer } from './transfer.js';

/** How far eager sends to one peer may run ahead of its receives. Past this, a send waits for its match. */
const ALLOWANCE_BYTES = 1 << 20;
/** What holding a message costs beside its data, so that empty ones are bounded too. */
const MESSAGE_OVERHEAD_BYTES = 256;

/** The traffic between this rank and one peer. */
class Pair {
  sent = 0;
  arrived = 0;
  matched = 0;
  /** Receives that name this peer and have no match. */
  awaited = 0;
  allowance = ALLOWANCE_BYTES;
  refund = 0;
}

/** Matches sends with receives, by peer and tag, in order. */
export class Matcher {
  private readonly group: Group;
  private readonly messenger: Messenger;
  private readonly unexpected = new Arrivals();
  private readonly posted = new MatchQueues<Transfer>();
  private readonly pairs: (Pair | undefined)[] = [];
  private readonly anyPair = new Pair();
  /** How many of the posted receives take any tag. */
  private anyTags = 0;

  constructor(
    { group, messenger }: Omit<Basics, 'calls'>,
    private readonly mover: Mover,
  ) {
    [this.group, this.messenger] = [group, messenger];
    for (const type of ['send', 'object'] as const)
      messenger.on(type, (from, envelope, payload) => this.arrive(from, envelope as Sent, payload));
    messenger.on('allowance', (from, { bytes }) => {
      this.pair(from).allowance += bytes;
    });
    messenger.on('goodbye', (from, { matched }) => {
      if (matched < (this.pairs[from]?.sent ?? 0)) group.failForClosed(from, 'a send');
      if (this.pairs[from]?.awaited) this.checkReachable(from);
      if (this.anyPair.awaited) this.checkReachable(ANY);
    });
  }

  /** How many of a peer's sends have met their receives. */
  matchedFrom(peer: number): number {
    return this.pairs[peer]?.matched ?? 0;
  }

  holdsSendFrom(peer: number): boolean {
    return this.matchedFrom(peer) < (this.pairs[peer]?.arrived ?? 0);
  }

  post(transfer: Transfer): void {
    transfer.state = 'moving';
    if (transfer.peer === null) transfer.finish();
    else if (transfer.isSend) this.send(transfer, transfer.peer);
    else this.receive(transfer, transfer.peer);
  }

  /** Takes back a receive that is unmatched. */
  withdraw(receive: Transfer): void {
    const from = receive.peer as number;
    this.posted.remove(from, receive);
    this.pair(from).awaited--;
    if (receive.tag === ANY_TAG) this.anyTags--;
  }

  private send(transfer: Transfer, to: number): void {
    const { group, mover } = this;
    if (group.hasSaidGoodbye(to)) {
      group.failForClosed(to, 'a send');
      return;
    }
    const { tag, shape } = transfer;
    const view = transfer.view as View;
    const pair = this.pair(to);
    const cost = view.byteLength + MESSAGE_OVERHEAD_BYTES;
    // What is left of an allowance depends on timing, so a replay is eager wherever its record may have been.
    const isAllowed = cost <= pair.allowance || group.replay !== undefined;
    const isEager = mover.fitsEnvelope(view, transfer.orderings) && isAllowed && group.endpoint.eager;
    const id = mover.identify(isEager ? undefined : transfer);
    const envelope = {
      type: transfer.kind === 'object' ? 'object' : 'send',
      id,
      dtype: view.dtype,
      count: view.length,
      tag,
      shape,
    } as const;
    pair.sent++;
    this.messenger.send(to, envelope, isEager ? wholeOf(view) : undefined);
    if (!isEager) return;
    pair.allowance -= cost;
    transfer.finish();
  }

  private receive(receive: Transfer, from: number): void {
    const early = this.unexpected.find(from, receive.tag);
    if (early) {
      if (receive.kind !== 'probe') this.unexpected.remove(early);
      this.match(receive, early.from, early.envelope, early.payload);
      return;
    }
    receive.state = 'unmatched';
    this.posted.add(from, receive);
    this.pair(from).awaited++;
    if (receive.tag === ANY_TAG) this.anyTags++;
    if (this.group.goodbyes.size > 0) this.checkReachable(from);
  }

  private arrive(from: number, envelope: Sent, payload: Payload | undefined): void {
    this.pair(from).arrived++;
    for (;;) {
      const named = this.oldestPosted(from, envelope.tag);
      const receive = this.anyTags > 0 ? older(named, this.oldestPosted(from, ANY_TAG)) : named;
      if (!receive) break;
      this.withdraw(receive);
      this.match(receive, from, envelope, payload);
      if (receive.kind !== 'probe') return;
    }
    this.unexpected.add(from, envelope, kept(payload));
  }

  private oldestPosted(from: number, tag: number): Transfer | undefined {
    const named = this.posted.first(from, tag);
    return this.anyPair.awaited > 0 ? older(named, this.posted.first(ANY, tag)) : named;
  }

  /** A probe only hears of the message. */
  private match(receive: Transfer, from: number, envelope: Sent, payload: Payload | undefined): void {
    receive.state = 'moving';
    receive.from = from;
    receive.heard = envelope;
    if (receive.peer === ANY || receive.tag === ANY_TAG) receive.call?.onChosen(receive);
    if (receive.kind === 'probe') {
      receive.finish();
      return;
    }
    const pair = this.pair(from);
    pair.matched++;
    try {
      const view = this.viewFor(receive, from, envelope);
      if (payload) this.refund(from, pair, view.byteLength + MESSAGE_OVERHEAD_BYTES);
      finishAfter(this.mover.take(from, envelope.id, payload, view, receive.orderings), receive);
    } catch (error) {
      receive.call?.fail(error);
    }
  }

  private viewFor(receive: Transfer, from: number, envelope: Sent): View {
    const { group } = this;
    const { view, kind } = receive;
    const { dtype, count } = envelope;
    const shape = envelope.type === 'send' ? envelope.shape : undefined;
    const sent = envelope.type === 'object' ? 'object' : shape ? 'array' : 'buffer';
    if (view && sent === 'buffer' && view.dtype === dtype) {
      if (view.length === count) return view;
      if (kind === 'partial' && count < view.length) return sliceOf(view, { offset: 0, length: count });
    } else if (!view && sent === kind) {
      checkLearnedSize(group, count * elementBytes(dtype));
      receive.shape = shape;
      receive.view = newView(dtype, count);
      return receive.view;
    }
    const sides = `rank ${from} has ${callText(true, sent, dtype, count, `tag ${envelope.tag}`)}, rank ${group.rank} has ${receive.words()}`;
    throw group.error('MISMATCH', sides, [...new Set([from, group.rank])]);
  }

  private refund(to: number, pair: Pair, bytes: number): void {
    pair.refund += bytes;
    if (pair.refund < ALLOWANCE_BYTES / 4) return;
    this.messenger.send(to, { type: 'allowance', bytes: pair.refund });
    pair.refund = 0;
  }

  /** Fails the world if no rank is left that could match a receive from `from`. */
  private checkReachable(from: number): void {
    const { group } = this;
    if (from === ANY ? group.size === 1 || group.goodbyes.size < group.size - 1 : !group.goodbyes.has(from)) return;
    group.failForClosed(from === ANY ? ([...group.goodbyes.keys()].at(-1) as number) : from, 'a receive');
  }

  private pair(peer: number): Pair {
    if (peer === ANY) return this.anyPair;
    this.pairs[peer] ??= new Pair();
    return this.pairs[peer];
  }
}
