import { type Deferred, deferred } from './call-promise.js';
import type { Group } from './group.js';
import type { Wait } from './pending.js';
import type { Sequence } from './sequence.js';
import type { Transfers } from './transfers.js';

/**
 * Closes a communicator in three steps. A rank says goodbye; each other member dismisses it once nothing there needs
 * it; then it leaves. So no data is in flight when links close, and a rank that only sent learns if its call failed.
 */
export class Departure {
  /** The members whose goodbyes this rank has yet to answer. */
  private readonly unanswered = new Set<number>();
  /** The members that have dismissed this rank or have left. */
  private readonly excused = new Set<number>();
  private leaving: { wait: Wait; free: Deferred } | undefined;
  private hasLeft = false;

  constructor(
    private readonly group: Group,
    private readonly sequence: Sequence,
    private readonly transfers: Transfers,
  ) {
    group.onProgress = () => this.review();
    group.on('goodbye', (from) => {
      this.unanswered.add(from);
      this.review();
    });
    group.on('dismiss', (from) => {
      this.excused.add(from);
      this.review();
    });
    group.on('left', (from) => {
      this.excused.add(from);
      group.departed.add(from);
      this.review();
    });
  }

  /** Resolves, and never rejects, once this rank has left or the world has failed. No call may follow. */
  async leave(closeChildren: () => Promise<unknown>): Promise<void> {
    const { group, sequence, transfers } = this;
    if (!group.world.failure) {
      const { issued, accepted } = sequence;
      if (transfers.holdsSendFrom(group.rank)) group.failForClosed(group.rank, 'a send');
      for (const other of group.others()) {
        if (!group.departed.has(other))
          group.post(other, { type: 'goodbye', issued, accepted, matched: transfers.matchedFrom(other) });
      }
      const wait = { text: () => 'close()', peers: () => group.others().filter((rank) => !this.excused.has(rank)) };
      const free = deferred();
      const ended = group.trackQuietly(wait, free.promise);
      this.leaving = { wait, free };
      this.review();
      await Promise.all([ended, closeChildren()]);
    }
    // A split that was still pending has made another.
    await closeChildren();
    if (group.world.failure) {
      for (const other of group.others()) group.post(other, { type: 'resign' });
      return group.world.released;
    }
    group.world.tenants.delete(group);
    for (const other of group.others()) group.post(other, { type: 'left' });
    this.hasLeft = true;
    this.review();
  }

  private review(): void {
    const { group, sequence, transfers, leaving } = this;
    if (group.world.failure) return;
    // The context's number is reused only when no member can still send to it.
    if (this.hasLeft && group.route.root && group.departed.size === group.size - 1) group.station.vacate(group.context);
    if (this.hasLeft || (this.unanswered.size === 0 && !leaving)) return;
    for (const rank of this.unanswered) {
      const accepted = group.goodbyes.get(rank)?.accepted ?? 0;
      if (!sequence.hasFinished(accepted) || transfers.holdsSendFrom(rank) || this.isNeeded(rank)) continue;
      this.unanswered.delete(rank);
      group.post(rank, { type: 'dismiss' });
    }
    // The one pending call that is left is the closing itself.
    if (group.pending.size === 1 && this.excused.size === group.size - 1) leaving?.free.resolve();
  }

  private isNeeded(rank: number): boolean {
    for (const { wait } of this.group.pending)
      if (wait !== this.leaving?.wait && wait.peers().includes(rank)) return true;
    return false;
  }
}
