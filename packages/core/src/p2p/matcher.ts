import { kept, type Payload } from '../backend/envelope.js';
import type { Messages } from '../backend/message.js';
import { ANY } from '../call/transfer.js';
import { newView, type View } from '../call/view.js';
import { elementBytes } from '../data/dtype.js';
import type { Basics } from '../progress/context.js';
import type { Group } from '../progress/group.js';
import type { Messenger } from '../progress/messenger.js';
import { MatchQueues, older, type Queued } from './match-queues.js';
import { checkLearnedSize, finishAfter, type Mover, wholeOf } from './mover.js';
import type { Transfer } from './transfer.js';

/** How far eager sends to one peer may run ahead of its receives. Past this, a send waits for its match. */
const ALLOWANCE_BYTES = 1 << 20;
/** What holding a message costs beside its data, so that empty ones are bounded too. */
const MESSAGE_OVERHEAD_BYTES = 256;

/** A send that came before its receive. */
interface Unexpected extends Queued<Unexpected> {
  readonly from: number;
  readonly envelope: Messages['send'];
  readonly payload: Payload | undefined;
}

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
  private readonly unexpected = new MatchQueues<Unexpected>();
  private readonly posted = new MatchQueues<Transfer>();
  private readonly pairs: (Pair | undefined)[] = [];
  private readonly anyPair = new Pair();

  constructor(
    { group, messenger }: Omit<Basics, 'calls'>,
    private readonly mover: Mover,
  ) {
    [this.group, this.messenger] = [group, messenger];
    messenger.on('send', (from, envelope, payload) => this.arrive(from, envelope, payload));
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
    const isEager = mover.fitsEnvelope(view, transfer.orderings) && cost <= pair.allowance && group.endpoint.eager;
    const id = mover.identify(isEager ? undefined : transfer);
    const envelope = { type: 'send', id, dtype: view.dtype, count: view.length, tag, shape } as const;
    pair.sent++;
    this.messenger.send(to, envelope, isEager ? wholeOf(view) : undefined);
    if (!isEager) return;
    pair.allowance -= cost;
    transfer.finish();
  }

  private receive(receive: Transfer, from: number): void {
    const { unexpected } = this;
    const early = from === ANY ? unexpected.oldest(receive.tag) : unexpected.first(from, receive.tag);
    if (early) {
      unexpected.remove(early.from, early);
      this.match(receive, early.from, early.envelope, early.payload);
      return;
    }
    receive.state = 'unmatched';
    this.posted.add(from, receive);
    this.pair(from).awaited++;
    if (this.group.goodbyes.size > 0) this.checkReachable(from);
  }

  private arrive(from: number, envelope: Messages['send'], payload: Payload | undefined): void {
    const { posted } = this;
    const { tag } = envelope;
    this.pair(from).arrived++;
    const named = posted.first(from, tag);
    const receive = this.anyPair.awaited > 0 ? older(named, posted.first(ANY, tag)) : named;
    if (receive) {
      this.withdraw(receive);
      this.match(receive, from, envelope, payload);
    } else {
      const early = { tag, order: 0, previous: undefined, next: undefined, from, envelope, payload: kept(payload) };
      this.unexpected.add(from, early);
    }
  }

  private match(receive: Transfer, from: number, envelope: Messages['send'], payload: Payload | undefined): void {
    const pair = this.pair(from);
    pair.matched++;
    receive.state = 'moving';
    receive.from = from;
    try {
      const view = this.viewFor(receive, from, envelope);
      if (payload) this.refund(from, pair, view.byteLength + MESSAGE_OVERHEAD_BYTES);
      finishAfter(this.mover.take(from, envelope.id, payload, view, receive.orderings), receive);
    } catch (error) {
      receive.call?.fail(error);
    }
  }

  private viewFor(receive: Transfer, from: number, { dtype, count, shape }: Messages['send']): View {
    const { group } = this;
    const { view, tag } = receive;
    if (view && !shape && view.dtype === dtype && view.length === count) return view;
    if (!view && shape) {
      checkLearnedSize(group, count * elementBytes(dtype));
      receive.shape = shape;
      receive.view = newView(dtype, count);
      return receive.view;
    }
    const sent = `${shape ? 'sendArray' : 'send'}(${dtype} × ${count}, tag ${tag})`;
    const due = view ? `recv(${view.dtype} × ${view.length}, tag ${tag})` : `recvArray(tag ${tag})`;
    const ranks = [...new Set([from, group.rank])];
    throw group.error('MISMATCH', `rank ${from} has ${sent}, rank ${group.rank} has ${due}`, ranks);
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
