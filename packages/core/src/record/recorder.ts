import type { Route } from '../backend/endpoint.js';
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

const UNNUMBERED = -1;

/** The flight recorder of one communicator. It keeps the recent calls, and publishes each if anyone listens. */
export class Recorder {
  private readonly ring: Entry[] = [];
  private recorded = 0;
  private readonly published = new Map<number, CallEvent>();

  constructor(private readonly route: Route) {}

  /** Gives the ticket with which to end the record. */
  begin(subject: Subject, number = UNNUMBERED): number {
    const ticket = this.recorded++;
    const entry = this.ring[ticket & (REMEMBERED_CALLS - 1)];
    if (entry) {
      entry.number = number;
      entry.subject = subject;
      entry.outcome = 'pending';
    } else this.ring.push({ number, subject, outcome: 'pending' });
    if (starts.hasSubscribers || ends.hasSubscribers) this.publishStart(ticket);
    return ticket;
  }

  end(ticket: number, error?: CclError): void {
    if (ticket >= this.recorded - REMEMBERED_CALLS)
      this.ring[ticket & (REMEMBERED_CALLS - 1)].outcome = error ?? 'done';
    if (this.published.size > 0) this.publishEnd(ticket, error);
  }

  /** Ends a record when its call settles. */
  follow<T>(ticket: number, call: Promise<T>): Promise<T> {
    whenSettled(call, (error) => this.end(ticket, error as CclError | undefined));
    return call;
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
    return {
      number: number === UNNUMBERED ? undefined : number,
      ...(typeof subject === 'string'
        ? { call: subject.split('(')[0], text: subject, label: undefined }
        : { call: subject.call, text: describe(subject), label: subject.label }),
      ...(typeof outcome === 'string' ? { state: outcome, error: undefined } : { state: 'failed', error: outcome }),
    };
  }

  private publishStart(ticket: number): void {
    const { rank, members } = this.route;
    const place = { rank, worldRank: members[rank], worldRanks: members };
    const event = { ...this.recordOf(ticket), ...place, startMs: performance.now() };
    this.published.set(ticket, event);
    starts.publish(event);
  }

  private publishEnd(ticket: number, error: CclError | undefined): void {
    const event = this.published.get(ticket);
    this.published.delete(ticket);
    if (event) ends.publish(Object.assign(event, { state: error ? 'failed' : 'done', error }));
  }
}
