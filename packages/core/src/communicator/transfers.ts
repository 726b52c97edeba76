import type { Footprint } from '../backend/inspector.js';
import type { Messages } from '../backend/message.js';
import type { Limits } from '../call/options.js';
import { ANY, type Recv, type Send } from '../call/transfer.js';
import { newView, type View } from '../call/view.js';
import { type DType, elementBytes } from '../data/dtype.js';
import { deferred, never } from './call-promise.js';
import type { Group } from './group.js';
import { MatchPool } from './match-pool.js';
import { checkLearnedSize, fitsInline, type Parcels } from './parcels.js';

/** How far small sends to one peer may run ahead of its receives. Past this, a send waits for its match. */
const ALLOWANCE_BYTES = 1 << 20;
/** What holding a message costs beside its data, so that empty ones are bounded too. */
const MESSAGE_OVERHEAD_BYTES = 256;
const TRANSFERS_SHOWN = 4;

interface Arrival {
  readonly from: number;
  readonly message: Messages['send'];
}

/** What a receive found. A send finds nothing. */
export type Outcome =
  { readonly from: number | null; readonly view?: View; readonly shape?: readonly number[] | undefined } | undefined;

/** A transfer that has been posted. */
interface Posted {
  readonly transfer: Send | Recv;
  /** The rank at the other end. For a receive from any rank it is known once there is a match. */
  peer: number | null;
  done: boolean;
  outcome: Promise<Outcome> | Outcome;
  /** Set while it is a receive that has no match. */
  withdraw?: (() => boolean) | undefined;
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

/** Matches point-to-point sends with receives, by peer and tag, in order. */
export class Transfers {
  private readonly arrivals = new MatchPool<Arrival>();
  private readonly receives = new MatchPool<(arrival: Arrival) => void>();
  private readonly pairs = new Map<number, Pair>();

  constructor(
    private readonly group: Group,
    private readonly parcels: Parcels,
  ) {
    group.on('send', (from, message) => {
      this.pair(from).arrived++;
      const receive = this.receives.take(message.tag, [from, ANY]);
      if (receive) receive({ from, message });
      else this.arrivals.add(message.tag, from, { from, message });
    });
    group.on('allowance', (from, { bytes }) => {
      this.pair(from).allowance += bytes;
    });
    group.on('goodbye', (from, { matched }) => {
      if (matched < (this.pairs.get(from)?.sent ?? 0)) group.failForClosed(from, 'a send');
      if (this.pairs.get(from)?.awaited) this.checkReachable(from);
      if (this.pairs.get(ANY)?.awaited) this.checkReachable(ANY);
    });
  }

  /** How many of a peer's sends have met their receives. */
  matchedFrom(peer: number): number {
    return this.pairs.get(peer)?.matched ?? 0;
  }

  holdsSendFrom(peer: number): boolean {
    return this.matchedFrom(peer) < (this.pairs.get(peer)?.arrived ?? 0);
  }

  /** Posts all the transfers at once, as one call. */
  post<T>(transfers: readonly (Send | Recv)[], limits: Limits, present: (outcomes: Outcome[]) => T): Promise<T> {
    const text = transfers.length === 1 ? describeTransfer(transfers[0]) : `batch(${describeAll(transfers)})`;
    const { group } = this;
    const post = () => group.recorder.record(text, () => this.postAll(transfers, limits, present));
    return group.hold(() => footprintOf(transfers), post);
  }

  private postAll<T>(
    transfers: readonly (Send | Recv)[],
    limits: Limits,
    present: (outcomes: Outcome[]) => T,
  ): Promise<T> {
    const { group } = this;
    group.follow(limits);
    const aborted = limits.signal?.aborted === true;
    const all = transfers.map((transfer) => (aborted ? unposted(transfer) : this.postOne(transfer)));
    if (all.every(({ done }) => done)) {
      group.onProgress();
      return Promise.resolve(present(all.map(({ outcome }) => outcome as Outcome)));
    }
    const open = () => all.filter(({ done }) => !done);
    const wait = {
      passive: true,
      text: () => describeAll(open().map(({ transfer }) => transfer)),
      peers: () => [...new Set(open().flatMap(({ peer }) => this.ranksOf(peer)))],
      withdraw: () => open().every(({ withdraw }) => withdraw) && open().every(({ withdraw }) => withdraw?.()),
    };
    if (all.length === 1)
      return group.track(
        wait,
        limits,
        (all[0].outcome as Promise<Outcome>).then((found) => present([found])),
      );
    // Closing cancels a batch's unmatched receives as soon as they are all that is left of it.
    const outcomes = all.map(async ({ outcome }) => {
      const found = await outcome;
      if (group.closed && all.some(({ withdraw }) => withdraw)) group.cancelPassive();
      return found;
    });
    return group.track(wait, limits, Promise.all(outcomes).then(present));
  }

  private postOne(transfer: Send | Recv): Posted {
    const posted: Posted = { transfer, peer: peerOf(transfer), done: false, outcome: undefined };
    const outcome = 'to' in transfer ? this.send(transfer) : this.receive(transfer, posted);
    posted.done = !(outcome instanceof Promise);
    posted.outcome = !(outcome instanceof Promise)
      ? outcome
      : outcome.then((value) => {
          posted.done = true;
          return value;
        });
    return posted;
  }

  private send({ to, tag, view, shape }: Send): Promise<Outcome> | Outcome {
    const { group } = this;
    if (to === null) return undefined;
    if (group.goodbyes.has(to)) {
      group.failForClosed(to, 'a send');
      return never();
    }
    const pair = this.pair(to);
    const bytes = view.memory.byteLength;
    const inline = group.endpoint.eager && fitsInline(view) && bytes + MESSAGE_OVERHEAD_BYTES <= pair.allowance;
    if (inline) pair.allowance -= bytes + MESSAGE_OVERHEAD_BYTES;
    pair.sent++;
    return this.parcels
      .ship(to, view, inline, ({ id, dtype, count, data }) => ({ type: 'send', id, dtype, count, data, tag, shape }))
      ?.then(() => undefined);
  }

  private receive(recv: Recv, posted: Posted): Promise<Outcome> | Outcome {
    const { from, tag } = recv;
    if (from === null) return { ...recv, from };
    const arrival = this.arrivals.take(tag, from === ANY ? undefined : [from]);
    const match = (found: Arrival) => {
      posted.peer = found.from;
      return this.match(recv, found);
    };
    if (arrival) return match(arrival);
    const pair = this.pair(from);
    const { promise, resolve } = deferred<Outcome>();
    const remove = this.receives.add(tag, from, (later) => {
      pair.awaited--;
      posted.withdraw = undefined;
      resolve(match(later));
    });
    pair.awaited++;
    posted.withdraw = () => remove() && pair.awaited-- > 0;
    this.checkReachable(from);
    return promise;
  }

  private match(recv: Recv, arrival: Arrival): Promise<Outcome> | Outcome {
    const { from, message } = arrival;
    const { data, shape } = message;
    const pair = this.pair(from);
    pair.matched++;
    if (data) this.refund(from, pair, data.length + MESSAGE_OVERHEAD_BYTES);
    try {
      const view = this.viewFor(recv, arrival);
      const outcome = { from, view, shape };
      return this.parcels.unpack(from, message, view)?.then(() => outcome) ?? outcome;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  private viewFor({ view, tag }: Recv, { from, message: { dtype, count, shape } }: Arrival): View {
    const { group } = this;
    if (view ? !shape && view.dtype === dtype && view.length === count : shape) {
      if (!view) checkLearnedSize(group, count * elementBytes(dtype));
      return view ?? newView(dtype, count);
    }
    const sent = `${shape ? 'sendArray' : 'send'}(${elements(dtype, count)}, tag ${tag})`;
    const due = view ? `recv(${elements(view.dtype, view.length)}, tag ${tag})` : `recvArray(tag ${tag})`;
    throw group.error('MISMATCH', `rank ${from} has ${sent}, rank ${group.rank} has ${due}`, [
      ...new Set([from, group.rank]),
    ]);
  }

  private refund(to: number, pair: Pair, bytes: number): void {
    pair.refund += bytes;
    if (pair.refund < ALLOWANCE_BYTES / 4) return;
    this.group.post(to, { type: 'allowance', bytes: pair.refund });
    pair.refund = 0;
  }

  /** Fails the world if no rank is left that could match a receive from `from`. */
  private checkReachable(from: number): void {
    const { group } = this;
    if (from === ANY ? group.size === 1 || group.goodbyes.size < group.size - 1 : !group.goodbyes.has(from)) return;
    group.failForClosed(from === ANY ? ([...group.goodbyes.keys()].at(-1) as number) : from, 'a receive');
  }

  private ranksOf(peer: number | null): number[] {
    const { group } = this;
    return peer === ANY ? group.others().filter((rank) => !group.goodbyes.has(rank)) : peer === null ? [] : [peer];
  }

  private pair(peer: number): Pair {
    return this.pairs.get(peer) ?? (this.pairs.set(peer, new Pair()).get(peer) as Pair);
  }
}

/** A transfer whose signal had already fired, so that it must not touch its buffer. */
function unposted(transfer: Send | Recv): Posted {
  return {
    transfer,
    peer: peerOf(transfer),
    done: false,
    outcome: never(),
    withdraw: 'to' in transfer ? undefined : () => true,
  };
}

function footprintOf(transfers: readonly (Send | Recv)[]): Footprint {
  const viewsOf = (sends: boolean) =>
    transfers.flatMap((transfer) => ('to' in transfer === sends && peerOf(transfer) !== null && transfer.view) || []);
  return { reads: viewsOf(true), writes: viewsOf(false) };
}

const peerOf = (transfer: Send | Recv) => ('to' in transfer ? transfer.to : transfer.from);
const elements = (dtype: DType, count: number) => `${dtype} × ${count}`;

function describeTransfer(transfer: Send | Recv): string {
  const { view, tag } = transfer;
  if ('to' in transfer) {
    const { to, shape, view: sent } = transfer;
    return `${shape ? 'sendArray' : 'send'}(${elements(sent.dtype, sent.length)}, to ${to}, tag ${tag})`;
  }
  const source = `from ${transfer.from === ANY ? 'any' : transfer.from}, tag ${tag}`;
  return view ? `recv(${elements(view.dtype, view.length)}, ${source})` : `recvArray(${source})`;
}

function describeAll(transfers: readonly (Send | Recv)[]): string {
  const more = transfers.length > TRANSFERS_SHOWN ? [`${transfers.length - TRANSFERS_SHOWN} more`] : [];
  return [...transfers.slice(0, TRANSFERS_SHOWN).map(describeTransfer), ...more].join(' and ');
}
