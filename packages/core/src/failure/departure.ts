import { type Deferred, deferred } from '../call/call-promise.js';
import type { Limits } from '../call/options.js';
import type { Sequence } from '../collectives/sequence.js';
import { groupBy } from '../errors.js';
import type { Matcher } from '../p2p/matcher.js';
import type { Context } from '../progress/context.js';
import type { Group } from '../progress/group.js';
import type { Wait } from '../progress/pending.js';

/** What a departure needs of the communicator that it closes. */
export interface Closing {
  /** Those of the wait to be dismissed. */
  readonly limits: Limits;
  closeChildren(): Promise<unknown>;
  /** Whether the rank ends with this communicator, so that its exit tells the others that it has left. */
  isLast(): boolean;
}

/**
 * Closes a communicator in three steps. A rank says goodbye; each other member dismisses it once nothing there needs
 * it; then it leaves. So no data is in flight when links close, and a rank that only sent learns if its call failed.
 * When all close together the goodbyes are the only messages: that of a rank with nothing pending dismisses everyone.
 */
export class Departure {
  private readonly group: Group;
  /** The members whose goodbyes this rank has yet to answer. */
  private readonly unanswered = new Set<number>();
  /** For each member, whether it has dismissed this rank or has left. It is made when the first does. */
  private excused: Uint8Array | undefined;
  private excuses = 0;
  private leaving: { wait: Wait; free: Deferred; idle: boolean } | undefined;

  constructor(
    private readonly context: Context,
    private readonly sequence: Sequence,
    private readonly matcher: Matcher,
  ) {
    const { group, messenger, calls } = context;
    this.group = group;
    calls.hook({ onProgress: () => this.review() });
    context.hook({ isMissed: (rank) => !group.departed.has(rank) && !this.haveParted(rank) });
    messenger.on('goodbye', (from, { idle }) => {
      if (idle) this.excuse(from);
      if (!this.leaving?.idle && !this.dismiss(from)) this.unanswered.add(from);
      this.finish();
    });
    messenger.on('dismiss', (from) => {
      this.excuse(from);
      this.finish();
    });
    messenger.onEvenAfterFailure('left', (from) => {
      this.excuse(from);
      group.departed.add(from);
      this.finish();
      if (!group.route.root) context.lease.onGone(from);
    });
  }

  /** Resolves, and never rejects, once this rank has left or the world has failed. No call may follow. */
  async leave({ limits, closeChildren, isLast }: Closing): Promise<void> {
    const { context, group, sequence, matcher } = this;
    const { messenger, calls } = context;
    // A replay has waited until its record says that the rank was free to go.
    if (!group.world.failure && !group.replay) {
      const { issued, accepted } = sequence;
      const idle = calls.size === 0;
      if (matcher.holdsSendFrom(group.rank)) group.failForClosed(group.rank, 'a send');
      const present = group.others().filter((rank) => !group.departed.has(rank));
      for (const [matched, ranks] of groupBy(present, (rank) => matcher.matchedFrom(rank)))
        messenger.postAll(ranks, { type: 'goodbye', issued, accepted, matched, idle });
      if (idle) this.unanswered.clear();
      const wait = { text: () => 'close()', peers: () => group.others().filter((rank) => !this.excused?.[rank]) };
      const free = deferred();
      const ended = calls.trackQuietly(wait, limits, free.promise);
      this.leaving = { wait, free, idle };
      this.review();
      await Promise.all([ended, closeChildren()]);
    }
    // A split that was still pending has made another.
    await closeChildren();
    const [others, isRoot] = [group.others(), !group.route.root];
    if (group.world.failure) {
      messenger.postAll(others, { type: 'resign' });
      await group.world.released;
      if (isRoot && !isLast()) {
        for (const rank of others) messenger.send(rank, { type: 'trailer' });
        messenger.postAll(others, { type: 'left' });
      }
    } else {
      const needsWord = (rank: number) => !group.departed.has(rank) && !this.haveParted(rank);
      messenger.postAll(isLast() ? others.filter(needsWord) : others, { type: 'left' });
    }
    group.world.members.delete(context);
    group.hasLeft = true;
    this.finish();
    if (isRoot && !isLast()) context.lease.onGone(group.rank);
  }

  private review(): void {
    if (this.unanswered.size > 0)
      for (const rank of this.unanswered) if (this.dismiss(rank)) this.unanswered.delete(rank);
    this.finish();
  }

  /** Answers a goodbye, if nothing here needs its sender any more, and says whether it has. */
  private dismiss(rank: number): boolean {
    const { group, sequence, matcher } = this;
    const accepted = group.goodbyes.get(rank)?.accepted ?? 0;
    if (group.world.failure || group.hasLeft) return false;
    if (sequence.oldest < accepted || matcher.holdsSendFrom(rank) || this.isNeeded(rank)) return false;
    this.context.messenger.post(rank, { type: 'dismiss' });
    return true;
  }

  private finish(): void {
    const { group } = this;
    if (!group.closed || group.world.failure) return;
    if (group.hasLeft && group.route.root && group.departed.size === group.size - 1)
      this.context.lease.release(group.route);
    // The one pending call that is left is the closing itself.
    if (this.context.calls.size === 1 && this.excuses === group.size - 1) this.leaving?.free.resolve();
  }

  private excuse(rank: number): void {
    this.excused ??= new Uint8Array(this.group.size);
    this.excuses += 1 - this.excused[rank];
    this.excused[rank] = 1;
  }

  /** Whether each has dismissed the other. A rank's last communicator is a root, so it may then exit. */
  private haveParted(rank: number): boolean {
    const { group, leaving, unanswered, excused } = this;
    return (
      !group.route.root &&
      leaving !== undefined &&
      excused?.[rank] === 1 &&
      group.goodbyes.has(rank) &&
      !unanswered.has(rank)
    );
  }

  private isNeeded(rank: number): boolean {
    return this.context.calls.some(({ wait }) => wait !== this.leaving?.wait && wait.peers().includes(rank));
  }
}
