import { Fifo } from '../fifo.js';

interface Entry<T> {
  readonly order: number;
  item: T | undefined;
}

/** Sends or receives that wait for their match, by tag and peer, oldest first. */
export class MatchPool<T> {
  private readonly byTag = new Map<number, Map<number, Fifo<Entry<T>>>>();
  private added = 0;

  /** Returns what takes the item out again, and says whether it was still there. */
  add(tag: number, peer: number, item: T): () => boolean {
    const byPeer = this.byTag.get(tag) ?? new Map<number, Fifo<Entry<T>>>();
    const entries = byPeer.get(peer) ?? new Fifo();
    const entry: Entry<T> = { order: this.added++, item };
    entries.push(entry);
    this.byTag.set(tag, byPeer.set(peer, entries));
    return () => this.remove(tag, peer, entry) !== undefined;
  }

  /** Takes the oldest item of this tag that is filed under one of `peers`, or under any if they are left out. */
  take(tag: number, peers?: readonly number[]): T | undefined {
    const byPeer = this.byTag.get(tag);
    if (!byPeer) return undefined;
    let oldest: { peer: number; entry: Entry<T> } | undefined;
    for (const peer of peers ?? byPeer.keys()) {
      const entry = byPeer.get(peer)?.first;
      if (entry && entry.order < (oldest?.entry.order ?? Infinity)) oldest = { peer, entry };
    }
    return oldest && this.remove(tag, oldest.peer, oldest.entry);
  }

  private remove(tag: number, peer: number, entry: Entry<T>): T | undefined {
    const { item } = entry;
    const byPeer = this.byTag.get(tag);
    const entries = byPeer?.get(peer);
    if (item === undefined || !byPeer || !entries) return undefined;
    entry.item = undefined;
    while (entries.first && entries.first.item === undefined) entries.shift();
    if (entries.length === 0) byPeer.delete(peer);
    if (byPeer.size === 0) this.byTag.delete(tag);
    return item;
  }
}
