import type { Payload } from '../backend/envelope.js';
import type { MessageBody } from '../backend/message.js';
import { ANY, ANY_TAG } from '../call/transfer.js';
import { MatchQueues, older, type Queued } from './match-queues.js';

/** The envelope of any kind of send. */
export type Sent = Extract<MessageBody, { readonly type: 'send' | 'object' }>;

/** A send that came before its receive. */
export interface Arrival extends Queued<Arrival> {
  readonly from: number;
  readonly envelope: Sent;
  readonly payload: Payload | undefined;
}

/** The sends that wait for their receives. */
export class Arrivals {
  private readonly byTag = new MatchQueues<Arrival>();
  /** For each peer, oldest first. Most programs never ask for any tag, so it is kept only from when one does. */
  private inOrder: Map<number, Set<Arrival>> | undefined;

  add(from: number, envelope: Sent, payload: Payload | undefined): void {
    const arrival = { tag: envelope.tag, order: 0, previous: undefined, next: undefined, from, envelope, payload };
    this.byTag.add(from, arrival);
    if (this.inOrder) enter(this.inOrder, arrival);
  }

  /** The oldest that a receive would match. */
  find(from: number, tag: number): Arrival | undefined {
    if (tag === ANY_TAG) return this.findOfAnyTag(from);
    return from === ANY ? this.byTag.oldest(tag) : this.byTag.first(from, tag);
  }

  remove(arrival: Arrival): void {
    this.byTag.remove(arrival.from, arrival);
    const others = this.inOrder?.get(arrival.from);
    if (others?.delete(arrival) && others.size === 0) this.inOrder?.delete(arrival.from);
  }

  private findOfAnyTag(from: number): Arrival | undefined {
    this.inOrder ??= this.byTag.inOrder().reduce(enter, new Map());
    let oldest: Arrival | undefined;
    for (const [first] of from === ANY ? this.inOrder.values() : [this.inOrder.get(from) ?? []])
      oldest = older(oldest, first);
    return oldest;
  }
}

function enter(inOrder: Map<number, Set<Arrival>>, arrival: Arrival): Map<number, Set<Arrival>> {
  return inOrder.set(arrival.from, (inOrder.get(arrival.from) ?? new Set<Arrival>()).add(arrival));
}
