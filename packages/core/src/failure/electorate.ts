import type { Group } from '../progress/group.js';

/** Who has a say in a communicator's agreements, as far as this rank knows. Ranks leave it, and never come back. */
export class Electorate {
  /** The ranks that this one no longer waits for or listens to. */
  readonly excluded = new Set<number>();
  /** The ranks that have left this one out. Their exit proves nothing, since others may have gone on with them. */
  readonly rivals = new Set<number>();
  /** The members as of the last verdict. */
  private base: readonly number[];

  /** `resigned` has the ranks that have said that they take no further part. */
  constructor(
    private readonly group: Group,
    private readonly resigned: ReadonlySet<number>,
  ) {
    this.base = [...group.route.members.keys()];
  }

  members(): number[] {
    return this.base.filter((rank) => !this.excluded.has(rank));
  }

  /** Whether a rank is sure to do nothing more on this communicator. Silence is never proof of that. */
  hasExited(rank: number): boolean {
    const { group, resigned } = this;
    return (
      !this.rivals.has(rank) && (resigned.has(rank) || group.goodbyes.has(rank) || group.lossOf(rank)?.exited === true)
    );
  }

  /** The ranks that may still be running. */
  voters(): number[] {
    return this.base.filter((rank) => !this.hasExited(rank));
  }

  /** Whether `side` is more than half of the voters, or half with the lowest. Two disjoint sides cannot both be. */
  isMajority(side: readonly number[]): boolean {
    const voters = this.voters();
    return 2 * side.length > voters.length || (2 * side.length === voters.length && side.includes(voters[0]));
  }

  /** Makes those whom a verdict keeps the base for later majorities, and gives them. */
  narrow(excluded: readonly number[]): readonly number[] {
    const gone = new Set(excluded);
    this.base = this.base.filter((rank) => !gone.has(rank));
    return this.base;
  }
}
