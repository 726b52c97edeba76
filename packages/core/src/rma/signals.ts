import { cached } from '../cached.js';
import { type Deferred, deferred, whenSettled } from '../call/call-promise.js';
import { type Limits, NO_LIMITS } from '../call/options.js';
import { MatchQueues, type Queued } from '../p2p/match-queues.js';
import type { Basics } from '../progress/context.js';
import type { Pending, Wait } from '../progress/pending.js';

/** How many signals may be on their way to one rank. Later ones are only counted, until it has taken those in. */
const SIGNALS_AHEAD = 4096;
const SIGNALS_PER_RECEIPT = SIGNALS_AHEAD / 4;

/** The signals between this rank and one other, on all windows. */
class Traffic {
  /** Those that have been sent and have had no receipt. */
  ahead = 0;
  /** Those that have come since the last receipt. */
  taken = 0;
  /** For each window, those that have yet to be sent. */
  readonly held = new Map<number, number>();
  /** Set while any is held. */
  sending: { readonly sent: Deferred; readonly promise: Promise<void> } | undefined;
}

/** A wait that has no signal yet. Its tag is the window. */
interface Waiter extends Queued<Waiter> {
  readonly from: number;
  pending?: Pending<void>;
}

/** This rank's side of the signals on one window. */
export interface SignalCounts {
  readonly id: number;
  /** For each rank, its signals that no wait has taken. */
  readonly signals: Map<number, number>;
  closing: boolean;
}

export const signalling = (to: number): Wait => ({ text: () => `signal(${to}) on a window`, peers: () => [to] });

/** Sends the signals of all of a communicator's windows, and matches those that come with waits. */
export class Signals {
  private readonly traffic = new Map<number, Traffic>();
  private readonly queues = new MatchQueues<Waiter>();
  private readonly waiters = new Set<Waiter>();
  /** The origins whose last signals have been taken in. */
  private readonly silent = new Set<number>();
  private readonly unsent = new Set<Promise<unknown>>();

  constructor(private readonly parts: Basics) {
    parts.messenger.on('receipt', (from, { signals }) => {
      this.trafficWith(from).ahead -= signals;
      this.sendHeld(from);
    });
  }

  /** Set while some signal has yet to be sent. A goodbye must not overtake one. */
  get sending(): Promise<unknown> | undefined {
    return this.unsent.size > 0 ? Promise.all(this.unsent) : undefined;
  }

  /** Sends a signal, after `earlier` if that is given. It returns undefined if it has been sent already. */
  send(window: number, to: number, earlier?: Promise<unknown>): Promise<void> | undefined {
    if (earlier)
      return this.track(
        to,
        earlier.then(() => this.send(window, to)),
      );
    const traffic = this.trafficWith(to);
    traffic.held.set(window, (traffic.held.get(window) ?? 0) + 1);
    this.sendHeld(to);
    if (traffic.held.size === 0) return undefined;
    if (!traffic.sending) {
      const sent = deferred();
      traffic.sending = { sent, promise: this.track(to, sent.promise) };
    }
    return traffic.sending.promise;
  }

  /** Takes in a signal. `box` is undefined if its window has closed. */
  arrive(from: number, box: SignalCounts | undefined): void {
    const traffic = this.trafficWith(from);
    if (++traffic.taken === SIGNALS_PER_RECEIPT) {
      this.parts.messenger.send(from, { type: 'receipt', signals: traffic.taken });
      traffic.taken = 0;
    }
    const waiter = box && this.queues.first(from, box.id);
    if (waiter) waiter.pending?.resolve();
    else box?.signals.set(from, (box.signals.get(from) ?? 0) + 1);
  }

  /** No more signals will come from the rank. */
  silence(from: number): void {
    this.silent.add(from);
    if ([...this.waiters].some((waiter) => waiter.from === from))
      this.parts.group.failForClosed(from, 'a wait for a signal');
  }

  wait(box: SignalCounts, from: number, limits: Limits): Promise<void> {
    const { group, calls } = this.parts;
    const text = `wait(${from}) on a window`;
    const [ticket, held] = [calls.recorder.begin(text), box.signals.get(from) ?? 0];
    if (held > 0 && !group.isAborted(limits)) {
      box.signals.set(from, held - 1);
      return calls.finish(ticket, undefined, 0);
    }
    if (this.silent.has(from)) group.failForClosed(from, 'a wait for a signal');
    const waiter: Waiter = { tag: box.id, from, order: 0, previous: undefined, next: undefined };
    this.queues.add(from, waiter);
    this.waiters.add(waiter);
    const wait = {
      passive: true,
      text: () => text,
      peers: () => [from],
      holds: () => false,
      // Only closing takes a wait back: one that timed out alone would leave its signal to the next.
      withdraw: () => group.closed || box.closing,
      onEnd: () => {
        this.queues.remove(from, waiter);
        this.waiters.delete(waiter);
      },
    };
    waiter.pending = calls.open(wait, limits, ticket);
    return waiter.pending.promise;
  }

  /** Ends the waits on a window that is being closed. */
  cancelWaits(box: SignalCounts): void {
    box.closing = true;
    for (const { tag, pending } of this.waiters)
      if (tag === box.id) pending?.withdraw('CLOSED', 'the window was closed before a signal came');
  }

  private sendHeld(to: number): void {
    const traffic = this.trafficWith(to);
    for (const [window, count] of traffic.held) {
      const now = Math.max(0, Math.min(count, SIGNALS_AHEAD - traffic.ahead));
      for (let index = 0; index < now; index++) this.parts.messenger.send(to, { type: 'signal', window });
      traffic.ahead += now;
      if (now < count) return void traffic.held.set(window, count - now);
      traffic.held.delete(window);
    }
    traffic.sending?.sent.resolve();
    traffic.sending = undefined;
  }

  private track(to: number, body: Promise<void>): Promise<void> {
    const promise = this.parts.calls.track(signalling(to), NO_LIMITS, body);
    const ended = whenSettled(promise, () => this.unsent.delete(ended));
    this.unsent.add(ended);
    return promise;
  }

  private trafficWith(rank: number): Traffic {
    return cached(this.traffic, rank, () => new Traffic(), Infinity);
  }
}
