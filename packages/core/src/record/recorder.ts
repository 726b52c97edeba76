import type { Route } from '../backend/endpoint.js';
import type { Inspector } from '../backend/inspector.js';
import { type Descriptor, describe } from '../call/descriptor.js';
import { whenSettled } from '../communicator/call-promise.js';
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

/** A place in the ring. It is reused, so that recording a call allocates nothing. */
interface Entry {
  number: number;
  subject: Subject;
  outcome: 'pending' | 'done' | CclError;
}

type Mutable<T> = { -readonly [K in keyof T]: T[K] };

const UNNUMBERED = -1;

/** The flight recorder of one communicator. It keeps the recent calls, and publishes each if anyone listens. */
export class Recorder {
  private readonly ring: Entry[] = [];
  private recorded = 0;
  private readonly published = new Map<number, { event: Mutable<CallEvent>; promise?: Promise<unknown> }>();

  constructor(
    private readonly route: Route,
    private readonly observer: Pick<Inspector, 'observe'> | undefined,
    private readonly publishes: boolean,
  ) {}

  /** Gives the ticket with which to end the record. */
  begin(subject: Subject, number = UNNUMBERED): number {
    const ticket = this.recorded++;
    const entry = this.ring[ticket & (REMEMBERED_CALLS - 1)];
    if (entry) {
      entry.number = number;
      // A loop repeats its calls, and comparing is cheaper than storing a reference.
      if (entry.subject !== subject) entry.subject = subject;
      entry.outcome = 'pending';
    } else this.ring.push({ number, subject, outcome: 'pending' });
    if (this.observer || ((starts.hasSubscribers || ends.hasSubscribers) && this.publishes)) this.publishStart(ticket);
    return ticket;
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
    const length = Math.min(count, this.ring.length);
    return Array.from({ length }, (_, index) => this.recordOf(this.recorded - length + index));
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
