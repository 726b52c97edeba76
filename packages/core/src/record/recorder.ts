import type { Route } from '../backend/endpoint.js';
import type { Inspector } from '../backend/inspector.js';
import { type Descriptor, describe } from '../call/descriptor.js';
import { whenSettled } from '../communicator/call-promise.js';
import type { Ledger } from '../communicator/diagnosis.js';
import type { CclError } from '../errors.js';
import { type CallEvent, ends, starts } from './channels.js';

/** How many calls a rank remembers, for each communicator. A power of two. */
export const REMEMBERED_CALLS = 256;

/** One call of one rank. */
export interface CallRecord {
  /** A collective's place in its communicator's order, from 0. Other calls have none. */
  readonly number: number | undefined;
  /** The method, such as `allReduce`. */
  readonly call: string;
  /** As errors show it, such as `allReduce(f32 × 4096, sum)`. */
  readonly text: string;
  readonly label: string | undefined;
  readonly state: 'pending' | 'done' | 'failed';
  readonly error: CclError | undefined;
}

/** A call in words, which start with its name, or a collective's descriptor. Neither holds on to a buffer. */
type Subject = Descriptor | string;

interface Entry {
  readonly number: number;
  readonly subject: Subject;
  outcome: 'pending' | 'done' | CclError;
}

type Mutable<T> = { -readonly [K in keyof T]: T[K] };

const UNNUMBERED = -1;

/** The flight recorder of one communicator. It keeps the recent calls, and publishes each if anyone listens. */
export class Recorder {
  private readonly ring: Entry[] = [];
  private recorded = 0;
  /** The run of collectives that has been skipped since the last record. */
  private skipped: { from: number; ledger: Pick<Ledger, 'descriptorOf'> } | undefined;
  private skippedUntil = 0;
  private readonly published = new Map<number, { event: Mutable<CallEvent>; promise?: Promise<unknown> }>();

  constructor(
    private readonly route: Route,
    private readonly observer: Pick<Inspector, 'observe'> | undefined,
    private readonly publishes: boolean,
  ) {}

  /** Whether each call must be told of as it happens. */
  get isWatched(): boolean {
    return this.observer !== undefined || ((starts.hasSubscribers || ends.hasSubscribers) && this.publishes);
  }

  /** Gives the ticket with which to end the record. */
  begin(subject: Subject, number = UNNUMBERED): number {
    this.catchUp();
    const ticket = this.add({ number, subject, outcome: 'pending' });
    if (this.isWatched) this.publishStart(ticket);
    return ticket;
  }

  /** Notes a collective that finished at once, unwatched. Its record is made only when a later one needs its place. */
  skip(call: number, ledger: Pick<Ledger, 'descriptorOf'>): void {
    this.skipped ??= { from: call, ledger };
    this.skippedUntil = call + 1;
  }

  end(ticket: number, error?: CclError): void {
    if (ticket >= this.recorded - REMEMBERED_CALLS)
      this.ring[ticket & (REMEMBERED_CALLS - 1)].outcome = error ?? 'done';
    if (this.published.size > 0) this.publishEnd(ticket, error);
  }

  /** Ends a record when its call settles. */
  follow<T>(ticket: number, call: Promise<T>): Promise<T> {
    const published = this.published.get(ticket);
    if (published) published.promise = call;
    whenSettled(call, (error) => this.end(ticket, error as CclError | undefined));
    return call;
  }

  /** What has been published about the pending calls, by their promises. */
  pendingEvents(): Map<unknown, CallEvent> {
    return new Map([...this.published.values()].map(({ promise, event }) => [promise, event]));
  }

  /** Records a call that takes no number. */
  record<T>(text: string, issue: () => Promise<T>): Promise<T> {
    return this.follow(this.begin(text), issue());
  }

  /** The last `count` calls, oldest first. */
  history(count = REMEMBERED_CALLS): CallRecord[] {
    this.catchUp();
    const length = Math.min(count, this.ring.length);
    return Array.from({ length }, (_, index) => this.recordOf(this.recorded - length + index));
  }

  private add(entry: Entry): number {
    this.ring[this.recorded & (REMEMBERED_CALLS - 1)] = entry;
    return this.recorded++;
  }

  private catchUp(): void {
    const { skipped, skippedUntil } = this;
    if (!skipped) return;
    this.skipped = undefined;
    for (let number = Math.max(skipped.from, skippedUntil - REMEMBERED_CALLS); number < skippedUntil; number++) {
      const subject = skipped.ledger.descriptorOf(number);
      if (subject) this.add({ number, subject, outcome: 'done' });
    }
  }

  private recordOf(ticket: number): CallRecord {
    const { number, subject, outcome } = this.ring[ticket & (REMEMBERED_CALLS - 1)];
    const isText = typeof subject === 'string';
    const hasFailed = typeof outcome !== 'string';
    return {
      number: number === UNNUMBERED ? undefined : number,
      call: isText ? subject.split('(')[0] : subject.call,
      text: isText ? subject : describe(subject),
      label: isText ? undefined : subject.label,
      state: hasFailed ? 'failed' : outcome,
      error: hasFailed ? outcome : undefined,
    };
  }

  private publishStart(ticket: number): void {
    const { rank, members: worldRanks } = this.route;
    const { number, call, text, label, state, error } = this.recordOf(ticket);
    const event = {
      number,
      call,
      text,
      label,
      state,
      error,
      rank,
      worldRank: worldRanks[rank],
      worldRanks,
      startMs: performance.now(),
    };
    this.published.set(ticket, { event });
    starts.publish(event);
    this.observer?.observe(event);
  }

  private publishEnd(ticket: number, error: CclError | undefined): void {
    const event = this.published.get(ticket)?.event;
    this.published.delete(ticket);
    if (!event) return;
    event.state = error ? 'failed' : 'done';
    event.error = error;
    ends.publish(event);
    this.observer?.observe(event);
  }
}
