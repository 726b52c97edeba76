/** Something that waits for its match. The three fields other than `tag` belong to {@link MatchQueues}. */
export interface Queued<T> {
  readonly tag: number;
  order: number;
  /** Its neighbours in a circular list, whose first item is the oldest. */
  previous: T | undefined;
  next: T | undefined;
}

/** Deleting from a map is slow, so this many of a peer's tags stay in it while nothing waits under them. */
const SPARE_TAGS = 32;

/** Sends or receives that wait for their match, by peer and tag, oldest first. Adding and removing allocate nothing. */
export class MatchQueues<T extends Queued<T>> {
  private readonly byPeer = new Map<number, Map<number, T | undefined>>();
  private added = 0;

  add(peer: number, item: T): void {
    let byTag = this.byPeer.get(peer);
    if (!byTag) {
      byTag = new Map();
      this.byPeer.set(peer, byTag);
    }
    const first = byTag.get(item.tag);
    item.order = this.added++;
    item.next = first ?? item;
    item.previous = first?.previous ?? item;
    item.previous.next = item.next.previous = item;
    if (!first) byTag.set(item.tag, item);
  }

  first(peer: number, tag: number): T | undefined {
    return this.byPeer.get(peer)?.get(tag);
  }

  /** The oldest item of a tag, whatever its peer. */
  oldest(tag: number): T | undefined {
    let oldest: T | undefined;
    for (const byTag of this.byPeer.values()) oldest = older(oldest, byTag.get(tag));
    return oldest;
  }

  remove(peer: number, item: T): void {
    const [byTag, previous, next] = [this.byPeer.get(peer), item.previous, item.next];
    if (!byTag || !previous || !next) return;
    previous.next = next;
    next.previous = previous;
    item.previous = item.next = undefined;
    if (next !== item) {
      if (byTag.get(item.tag) === item) byTag.set(item.tag, next);
    } else if (byTag.size > SPARE_TAGS) byTag.delete(item.tag);
    else byTag.set(item.tag, undefined);
  }
}

export const older = <T extends Queued<T>>(a: T | undefined, b: T | undefined): T | undefined =>
  !a || (b && b.order < a.order) ? b : a;
