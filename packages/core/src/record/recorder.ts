import type { CallEvent, CallRecord } from '../backend/call-event.js';
import { describe } from '../backend/descriptor.js';
import type { Fingerprint } from '../backend/fingerprint.js';
import type { Inspector } from '../backend/inspector.js';
import type { CclError } from '../errors.js';
import { type Route, WORLD } from '../plan/work.js';
import { realTimeMs } from '../runtime.js';
import type { CallSite } from './call-site.js';
import { ends, starts } from './channels.js';
import { isDescriptor, type Subject, UNNUMBERED } from './sketch.js';
import type { Witness } from './witness.js';

/** How many calls a rank remembers, for each communicator. A power of two. */
export const REMEMBERED_CALLS = 256;

type Mutable<T> = { -readonly [K in keyof T]: T[K] };

const placeOf = (ticket: number) => ticket & (REMEMBERED_CALLS - 1);

/**
 * The flight recorder of one communicator. It keeps the recent calls in a ring, and publishes each if anyone listens.
 * A call is put into words only when someone reads it.
 */
export class Recorder {
  private readonly ring: { number: number; subject: Subject; outcome: 'pending' | 'done' | CclError }[] = [];
  /** Beside the ring, where the calls were made, if that is noted. */
  private readonly sites: (CallSite | undefined)[] = [];
  private recorded = 0;
  /** By ticket, what has been published about the pending calls. */
  private readonly published = new Map<number, Mutable<CallEvent>>();

  constructor(
    private readonly route: Route,
    private readonly worldRanks: readonly number[],
    private readonly observer: Pick<Inspector, 'observe'> | undefined,
    private readonly publishes: boolean,
    private readonly witness: Witness | undefined,
  ) {}

  /** Gives the ticket with which to end the record. */
  begin(subject: Subject, number = UNNUMBERED, fingerprint?: Fingerprint): number {
    const ticket = this.recorded++;
    if (ticket < REMEMBERED_CALLS) this.ring.push({ number, subject, outcome: 'pending' });
    else {
      const entry = this.ring[placeOf(ticket)];
      entry.number = number;
      entry.subject = subject;
      entry.outcome = 'pending';
    }
    const { witness } = this;
    witness?.note(subject, this.route, number, fingerprint);
    if (witness?.notesSites) this.sites[placeOf(ticket)] = witness.site;
    if (this.observer || ((starts.hasSubscribers || ends.hasSubscribers) && this.publishes)) this.publishStart(ticket);
    return ticket;
  }

  end(ticket: number, error?: CclError): void {
    if (ticket >= this.recorded - REMEMBERED_CALLS) this.ring[placeOf(ticket)].outcome = error ?? 'done';
    if (this.published.size > 0) this.publishEnd(ticket, error);
  }

  /** What has been published about a pending call. */
  eventOf(ticket: number | undefined): CallEvent | undefined {
    return ticket === undefined ? undefined : this.published.get(ticket);
  }

  /** Where a recent collective was made, or by default the last call, if that has been noted. */
  siteOf(number?: number): string | undefined {
    if (this.sites.length === 0) return undefined;
    const place =
      number === undefined ? placeOf(this.recorded - 1) : this.ring.findIndex((each) => each.number === number);
    return this.sites[place]?.place;
  }

  /** The last `count` calls, oldest first. */
  history(count = REMEMBERED_CALLS): CallRecord[] {
    const length = Math.min(count, this.ring.length);
    return Array.from({ length }, (_, index) => this.recordOf(this.recorded - length + index));
  }

  private recordOf(ticket: number): CallRecord {
    const { number, subject, outcome } = this.ring[placeOf(ticket)];
    const text = isDescriptor(subject) ? describe(subject) : subject.toString();
    const hasFailed = typeof outcome !== 'string';
    return {
      number: number === UNNUMBERED ? undefined : number,
      call: isDescriptor(subject) ? subject.call : text.split('(')[0],
      text,
      label: isDescriptor(subject) ? subject.label : undefined,
      state: hasFailed ? 'failed' : outcome,
      error: hasFailed ? outcome : undefined,
    };
  }

  private publishStart(ticket: number): void {
    const { rank, name: communicator = WORLD } = this.route;
    const { worldRanks } = this;
    const { number, call, text, label, state, error } = this.recordOf(ticket);
    const [worldRank, startMs] = [worldRanks[rank], realTimeMs()];
    const event = { number, call, text, label, state, error, rank, worldRank, worldRanks, communicator, startMs };
    this.published.set(ticket, event);
    starts.publish(event);
    this.observer?.observe(event, this.route);
  }

  private publishEnd(ticket: number, error: CclError | undefined): void {
    const event = this.published.get(ticket);
    this.published.delete(ticket);
    if (!event) return;
    event.state = error ? 'failed' : 'done';
    event.error = error;
    ends.publish(event);
    this.observer?.observe(event, this.route);
  }
}
