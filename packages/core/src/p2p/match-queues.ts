import { ANY } from '../call/transfer.js';

/** Something that waits for its match. The three fields other than `tag` belong to {@link MatchQueues}. */
export interface Queued<T> {
  readonly tag: number;
  order: number;
  /** Its neighbours in a circular list, whose first item is the oldest. */
  previous: T | undefined;
  next: T | undefined;
}

const FEW_TAGS = 8;

/** The oldest item of each tag, for one peer. Most programs wait for few tags at a time, and those need no map. */
class Heads<T extends Queued<T>> {
  private readonly few: T[] = [];
  private count = 0;
  private many: Map<number, T> | undefined;

  get(tag: number): T | undefined {
    const { few } = this;
    for (let index = 0; index < this.count; index++) if (few[index].tag === tag) return few[index];
    return this.many?.get(tag);
  }

  all(): T[] {
    return [...this.few.slice(0, this.count), ...(this.many?.values() ?? [])];
  }

  add(item: T): void {
    if (this.count < FEW_TAGS) this.few[this.count++] = item;
    else this.many = (this.many ?? new Map()).set(item.tag, item);
  }

  /** If `item` is a head, puts `next` in its place, or takes it out. */
  replace(item: T, next: T | undefined): void {
    const { few, many } = this;
    for (let index = 0; index < this.count; index++) {
      if (few[index] !== item) continue;
      few[index] = next ?? few[--this.count];
      if (!next) few[this.count] = undefined as never;
      return;
    }
    if (many?.get(item.tag) !== item) return;
    if (next) many.set(item.tag, next);
    else many.delete(item.tag);
  }
}

/** Sends or receives that wait for their match, by peer and tag, oldest first. A peer may be `ANY`. */
export class MatchQueues<T extends Queued<T>> {
  private readonly byPeer: (Heads<T> | undefined)[] = [];
  /** The same, without the gaps. */
  private readonly all: Heads<T>[] = [];
  private added = 0;
  private size = 0;

  add(peer: number, item: T): void {
    const heads = this.byPeer[peer - ANY] ?? this.newHeads(peer);
    const first = heads.get(item.tag);
    item.order = this.added++;
    item.next = first ?? item;
    item.previous = first?.previous ?? item;
    this.size++;
    if (first) item.previous.next = first.previous = item;
    else heads.add(item);
  }

  first(peer: number, tag: number): T | undefined {
    return this.size === 0 ? undefined : this.byPeer[peer - ANY]?.get(tag);
  }

  /** The oldest item of a tag, whatever its peer. */
  oldest(tag: number): T | undefined {
    let oldest: T | undefined;
    if (this.size > 0) for (const heads of this.all) oldest = older(oldest, heads.get(tag));
    return oldest;
  }

  /** Every item, oldest first. */
  inOrder(): T[] {
    const items: T[] = [];
    for (const first of this.all.flatMap((heads) => heads.all())) {
      for (let item: T | undefined = first; item; item = item.next === first ? undefined : item.next) items.push(item);
    }
    return items.sort((a, b) => a.order - b.order);
  }

  remove(peer: number, item: T): void {
    const { previous, next } = item;
    if (!previous || !next) return;
    previous.next = next;
    next.previous = previous;
    item.previous = item.next = undefined;
    this.size--;
    this.byPeer[peer - ANY]?.replace(item, next === item ? undefined : next);
  }

  private newHeads(peer: number): Heads<T> {
    const heads = new Heads<T>();
    this.all.push(heads);
    this.byPeer[peer - ANY] = heads;
    return heads;
  }
}

export const older = <T extends Queued<T>>(a: T | undefined, b: T | undefined): T | undefined =>
  !a || (b && b.order < a.order) ? b : a;
