import type { Precedents } from '../backend/journal.js';
import { cached } from '../cached.js';
import type { Group } from '../progress/group.js';

/** Past this many different ranges, an origin counts as having touched all that lies between them. */
const MOST_RANGES = 32;

/** The elements that an access touches. */
export interface Reach {
  readonly start: number;
  readonly end: number;
  readonly writes: boolean;
}

/** One origin's accesses, which are served one after another. */
class Origin {
  begun = 0;
  ended = 0;
  reaches: Reach[] = [];
  /** For each other origin, how many of its accesses this one's have been put after. */
  readonly after = new Map<number, number>();
  readonly wakers: (() => void)[] = [];

  add(reach: Reach): void {
    const { reaches } = this;
    this.begun++;
    if (reaches.some(({ start, end, writes }) => start <= reach.start && end >= reach.end && writes >= reach.writes))
      return;
    if (reaches.push(reach) <= MOST_RANGES) return;
    const [start, end] = [Math.min(...reaches.map(({ start }) => start)), Math.max(...reaches.map(({ end }) => end))];
    this.reaches = [{ start, end, writes: reaches.some(({ writes }) => writes) }];
  }

  clashesWith(reach: Reach): boolean {
    return this.reaches.some(
      ({ start, end, writes }) => (writes || reach.writes) && start < reach.end && end > reach.start,
    );
  }
}

/**
 * Under a journal, serves the accesses to a window that overlap one after another, in the order that is recorded.
 * Origins that keep to their own ranges leave nothing in the record.
 */
export class AccessOrder {
  private readonly origins = new Map<number, Origin>();

  /** `window` is the number in the journal of the call that opened it. */
  constructor(
    private readonly group: Pick<Group, 'journal' | 'recording' | 'replay'>,
    private readonly window: number,
  ) {}

  async serve(rank: number, reach: Reach, access: () => Promise<void>): Promise<void> {
    const { journal, replay } = this.group;
    const origin = this.originOf(rank);
    const precedents = replay ? replay.precedentsOf(this.window, rank, origin.begun) : this.record(rank, origin, reach);
    origin.add(reach);
    for (const [other, accesses] of precedents ?? []) {
      const earlier = this.originOf(other);
      while (earlier.ended < accesses) await new Promise<void>((wake) => earlier.wakers.push(wake));
    }
    await access();
    origin.ended++;
    journal?.countServed();
    for (const wake of origin.wakers.splice(0)) wake();
  }

  private record(rank: number, origin: Origin, reach: Reach): Precedents {
    const after = [...this.origins]
      .filter(
        ([other, each]) => other !== rank && each.begun > (origin.after.get(other) ?? 0) && each.clashesWith(reach),
      )
      .map(([other, { begun }]) => [other, begun] as const);
    for (const [other, accesses] of after) origin.after.set(other, accesses);
    if (after.length > 0)
      this.group.recording?.decide({ kind: 'access', window: this.window, origin: rank, access: origin.begun, after });
    return after;
  }

  private originOf(rank: number): Origin {
    return cached(this.origins, rank, () => new Origin(), Infinity);
  }
}
