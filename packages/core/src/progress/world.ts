import { type Endpoint, type Failure, worldRankOf } from '../backend/endpoint.js';
import type { Recording } from '../record/recording.js';

/** A communicator, as its world sees it. */
export interface WorldMember {
  /** Tells the other members of the failure. */
  revoke(failure: Failure): void;
  /** Ends every pending call with the world's failure. */
  interrupt(): void;
  hurry(): void;
  settled(): Promise<unknown>;
}

/** Communicators that fail as one, because an endpoint can only cancel all of its work. */
export class World {
  failure: Failure | undefined;
  /** What was thrown, if that was on this rank. */
  local: ErrorOptions | undefined;
  /** Whether the program has seen the failure. */
  observed = false;
  /** Resolves once no buffer is in use after the failure. */
  released: Promise<void> = Promise.resolve();
  readonly members = new Set<WorldMember>();

  constructor(
    private readonly rank: {
      readonly endpoint: Pick<Endpoint, 'cancel' | 'replay' | 'worldRanks'>;
      readonly recording: Recording | undefined;
      readonly ended: boolean;
    },
  ) {}

  readonly observe = (): void => {
    this.observed = this.failure !== undefined || this.rank.endpoint.replay?.isFailureDue === true;
  };

  /**
   * Ends every call on every rank. Only the first cause is kept. Each rank passes it on, so that it arrives before the
   * end of any connection that it brings about.
   */
  fail(failure: Failure, local?: ErrorOptions): void {
    if (!this.rank.endpoint.replay) this.impose(failure, local);
  }

  /** The same, under a replay too. */
  impose(failure: Failure, local?: ErrorOptions): void {
    if (this.failure || this.rank.ended) return;
    const { recording, endpoint } = this.rank;
    recording?.decide({
      kind: 'failure',
      ...failure,
      worldRanks: failure.worldRanks.map((rank) => worldRankOf(endpoint, rank)),
    });
    this.failure = failure;
    this.local = local;
    for (const member of this.members) member.revoke(failure);
    this.released = endpoint.cancel();
    for (const member of this.members) member.interrupt();
  }
}
