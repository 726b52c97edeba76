import { cached } from '../cached.js';
import { ranksText } from '../errors.js';
import type { Group } from './group.js';
import type { Messenger } from './messenger.js';
import { type Blame, blameOn, LEAST_SILENCE_MS, type Whereabouts } from './roll-call.js';

/** The ranks of `start`, and all that repeated steps to `next` lead to. */
function reach(start: readonly number[], next: (rank: number) => readonly number[] | undefined): Set<number> {
  const found = new Set(start);
  for (const rank of found) for (const other of next(rank) ?? []) found.add(other);
  return found;
}

/** Who waits for whom, from the peers of one call onwards. It is filled in as they answer. */
export class Trail {
  private readonly askedMs = new Map<number, number>();
  /** For each rank that answered promptly, those that it waits for. */
  private readonly awaited = new Map<number, readonly number[]>();

  constructor(
    private readonly group: Group,
    private readonly post: (ranks: readonly number[]) => void,
    readonly close: () => void,
  ) {}

  ask(ranks: readonly number[]): void {
    const { rank: own, departed, adapted } = this.group;
    const fresh = ranks.filter((rank) => rank !== own && !departed.has(rank) && !this.askedMs.has(rank));
    for (const rank of fresh) this.askedMs.set(rank, adapted.now());
    this.post(fresh);
  }

  hear(from: number, awaited: readonly number[]): void {
    if (this.isSilent(from)) return;
    this.awaited.set(from, awaited);
    this.ask(awaited);
  }

  /** Blames `peers`, but in place of one that was waiting for a silent rank, directly or through others, blames that rank. */
  blame(peers: readonly number[], answers: Whereabouts): Blame {
    const waitersOn = new Map<number, number[]>();
    for (const [waiter, awaited] of this.awaited)
      for (const rank of awaited) cached(waitersOn, rank, () => []).push(waiter);
    const silent = [...this.askedMs.keys()].filter((rank) => this.isSilent(rank)).sort((a, b) => a - b);
    const stuck = reach(silent, (rank) => waitersOn.get(rank));
    const victims = peers.filter((rank) => stuck.has(rank) && this.awaited.has(rank) && answers.has(rank));
    if (victims.length === 0) return blameOn(peers, answers);
    const behind = reach(victims, (rank) => this.awaited.get(rank));
    const causes = silent.filter((rank) => behind.has(rank));
    const explained = new Set([...victims, ...causes]);
    const rest = blameOn(
      peers.filter((rank) => !explained.has(rank)),
      answers,
    );
    const text = `${ranksText(causes)} did not answer in time, being busy, frozen or cut off, and held up ${ranksText(victims)}`;
    return { ranks: [...causes, ...rest.ranks], text: rest.text ? `${text}; ${rest.text}` : text };
  }

  private isSilent(rank: number): boolean {
    const askedMs = this.askedMs.get(rank) ?? Infinity;
    return !this.awaited.has(rank) && this.group.adapted.now() - askedMs >= LEAST_SILENCE_MS;
  }
}

/** Finds out whether the peers of a call that is about to time out are themselves held up by another member. */
export class Trails {
  private readonly open = new Map<number, Trail>();
  private started = 0;

  /** `needed` gives the start-up ranks that this one waits for, in any communicator. */
  constructor(
    private readonly group: Group,
    private readonly messenger: Messenger,
    needed: () => readonly number[],
  ) {
    messenger.on('trail', (from, { request }) => messenger.post(from, { type: 'needs', request, ranks: needed() }));
    messenger.on('needs', (from, { request, ranks }) => {
      const [named, { members }] = [new Set(ranks), group.route];
      const awaited = group.others().filter((rank) => named.has(members[rank]));
      this.open.get(request)?.hear(from, awaited);
    });
  }

  follow(peers: readonly number[]): Trail {
    const request = this.started++;
    const post = (ranks: readonly number[]) => this.messenger.postAll(ranks, { type: 'trail', request });
    const trail = new Trail(this.group, post, () => this.open.delete(request));
    this.open.set(request, trail);
    trail.ask(peers);
    return trail;
  }
}
