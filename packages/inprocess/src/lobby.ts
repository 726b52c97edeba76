import { CclError, type Communicator, type HostDevice } from '@ccl/core';
import { type Deferred, type Door, deferred, type Invitation } from '@ccl/core/internal';

interface Invited extends Invitation {
  readonly newcomers: readonly number[];
}

/** What the lobby needs of its cluster. */
interface Premises {
  readonly live: readonly unknown[];
  /** Starts a newcomer, which then waits until it is welcomed or `signal` fires. */
  start(rank: number, signal: AbortSignal): Promise<Communicator<HostDevice> | undefined>;
  /** A newcomer takes a step on its way in, at which a fault may strike. */
  onMove(rank: number): void;
  canMeet(member: number, newcomer: number): boolean;
}

/** The simulator's newcomers, from their coming until they are admitted. They take the spare ranks in order. */
export class Lobby {
  /** For each spare rank. */
  readonly arrivals: Deferred<Communicator<HostDevice> | undefined>[];
  /** The ranks that have come and have not been welcomed, each with what sends it away. */
  readonly outside = new Map<number, AbortController>();
  private readonly admitted = new Set<number>();
  /** For each crashed rank that is to come back, how many calls the job has yet to issue before that. */
  private due: number[] = [];
  private came = 0;
  private readonly watchers = new Map<number, () => void>();

  constructor(
    private readonly premises: Premises,
    private readonly founders: number,
  ) {
    this.arrivals = Array.from({ length: premises.live.length - founders }, () => deferred());
  }

  /** A newcomer comes once the job has issued this many more calls. */
  expect(calls: number): void {
    if (calls > 0) this.due.push(calls);
    else this.arrive();
  }

  onCall(): void {
    if (this.due.length === 0) return;
    for (const calls of this.due.splice(0)) this.expect(calls - 1);
  }

  /** Brings in the next newcomer that is due, since the job would otherwise wait in vain. It says whether there was one. */
  hasten(): boolean {
    const isDue = this.due.shift() !== undefined;
    if (isDue) this.arrive();
    return isDue;
  }

  /** No member is left. */
  shut(): void {
    this.due = [];
    for (const waiting of this.outside.values()) waiting.abort();
    for (const arrival of this.arrivals.slice(this.came)) arrival.resolve(undefined);
    this.came = this.arrivals.length;
  }

  doorOf(member: number): Door {
    const { premises } = this;
    const waiting = () =>
      [...this.outside.keys()].filter((rank) => !this.admitted.has(rank) && this.isFit(member, rank));
    return {
      open: (onArrival) => this.watchers.set(member, onArrival),
      waiting: () => waiting().length,
      async invite(most): Promise<Invited> {
        const newcomers = waiting().slice(0, most);
        for (const rank of newcomers) premises.onMove(rank);
        return { count: newcomers.length, newcomers };
      },
      meet: async ({ newcomers }: Invited) => {
        for (const rank of newcomers) premises.onMove(rank);
        if (!newcomers.every((rank) => this.isFit(member, rank))) throw new Error('a newcomer is out of reach');
        return { newcomers };
      },
      conclude: ({ newcomers }: Invited, isAdmitted) => {
        for (const rank of isAdmitted ? newcomers : []) {
          this.admitted.add(rank);
          premises.onMove(rank);
        }
      },
    };
  }

  private isFit(member: number, newcomer: number): boolean {
    return this.premises.live[newcomer] !== undefined && this.premises.canMeet(member, newcomer);
  }

  private arrive(): void {
    const arrival = this.arrivals[this.came];
    if (!arrival) return;
    const [rank, waiting] = [this.founders + this.came++, new AbortController()];
    this.outside.set(rank, waiting);
    const welcomed = this.premises.start(rank, waiting.signal).finally(() => this.outside.delete(rank));
    const refusal = () =>
      new CclError('RENDEZVOUS', `the job ended before it admitted rank ${rank}`, { ranks: [rank] });
    arrival.resolve(welcomed.then((comm) => comm ?? Promise.reject(refusal())));
    arrival.promise.catch(() => {});
    for (const watcher of this.watchers.values()) watcher();
  }
}
