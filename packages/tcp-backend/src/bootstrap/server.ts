import { afterLong, ranksText, reasonText } from '@ccl/core/internal';
import { type Address, addressText, isLoopback } from '../launch/address.js';
import { startUpError } from '../launch/environment.js';
import type { Channel, Note } from './channel.js';
import type { Credentials } from './handshake.js';
import { BootstrapListener } from './listener.js';

/** How many times the ranks trade values at start-up. */
export const ROUNDS = 3;
/** After a failure, ranks that are about to arrive get this long to hear why. */
const LINGER_MS = 2000;

const isVisitor = ({ join, lobby }: Note) => join !== undefined || lobby !== undefined;

/** One start-up of all the ranks. In each round every rank sends a value, and then gets everyone's. */
class Session {
  readonly members = new Map<number, Channel>();
  failure: Note | undefined;
  private values = new Map<number, unknown>();
  private roundsLeft = ROUNDS;
  private readonly timers: (() => void)[] = [];

  constructor(
    private readonly size: number,
    private readonly onExpired: () => void,
  ) {}

  async serve(rank: number, channel: Channel, timeoutMs: unknown): Promise<void> {
    this.members.set(rank, channel);
    if (this.failure) return channel.finish(this.failure);
    if (typeof timeoutMs === 'number') this.timers.push(afterLong(timeoutMs, () => this.expire()));
    try {
      while (this.roundsLeft > 0) {
        const { value, failed } = await channel.receive();
        if (failed !== undefined) return this.fail(`rank ${rank} failed during start-up: ${failed}`, [rank]);
        if (this.values.set(rank, value).size === this.size) this.endRound();
      }
    } catch {
      this.fail(`rank ${rank} ended during start-up`, [rank]);
    }
  }

  fail(message: string, ranks: number[]): void {
    if (this.failure || this.roundsLeft === 0) return;
    this.failure = { failed: message, ranks };
    this.end(this.failure);
  }

  private endRound(): void {
    const note = { values: Array.from({ length: this.size }, (_, rank) => this.values.get(rank)) };
    this.values = new Map();
    if (--this.roundsLeft === 0) this.end(note);
    else for (const channel of this.members.values()) channel.send(note);
  }

  private expire(): void {
    const all = Array.from({ length: this.size }, (_, rank) => rank);
    const absent = all.filter((rank) => !this.members.has(rank));
    const late = absent.length > 0 ? absent : all.filter((rank) => !this.values.has(rank));
    const cause = absent.length > 0 ? 'never arrived' : 'arrived but did not finish connecting';
    this.fail(
      `start-up timed out: ${ranksText(late)} of ${this.size} ${cause}. CCL_TIMEOUT_MS sets how long to wait.`,
      late,
    );
    this.onExpired();
  }

  private end(last: Note): void {
    for (const stop of this.timers) stop();
    for (const channel of this.members.values()) channel.finish(last);
  }
}

export interface ServerOptions {
  readonly size: number;
  readonly credentials: Credentials;
  /** Stop listening once one set of ranks has arrived. */
  readonly once?: boolean;
  /** Takes the callers that are no ranks: newcomers, and the leader that has a lobby for them. */
  readonly visit?: ((channel: Channel, hello: Note) => void) | undefined;
  /** Where to listen if the port is taken. */
  readonly sparePorts?: readonly number[] | undefined;
}

/** Where a job's ranks find each other. Rank 0 or a launcher serves it, and it plays no part after start-up. */
export class BootstrapServer {
  private session: Session;
  private readonly listener: BootstrapListener;
  private readonly exits = new Set<number>();
  private onFull = (): void => {};

  constructor(private readonly options: ServerOptions) {
    const { size, credentials } = options;
    this.session = this.newSession();
    this.listener = new BootstrapListener({
      credentials,
      expected: size,
      objection: (hello) => this.objectionTo(hello),
      admitted: (channel, hello) =>
        isVisitor(hello) ? options.visit?.(channel, hello) : this.seat(hello.rank as number, channel, hello.timeoutMs),
    });
  }

  /** Port 0 picks a free one. Unless the host is loopback, it listens on every interface. */
  async listen({ host, port }: Address): Promise<Address> {
    const failure = (cause: string) =>
      startUpError(`cannot listen on ${addressText({ host, port })}: ${cause}. Set CCL_ADDRESS to a free port.`, [0]);
    const ports = [port, ...(this.options.sparePorts ?? [])];
    const taken = await this.listener.open(isLoopback(host) ? host : undefined, ports).catch((error) => {
      throw failure(reasonText(error));
    });
    if (taken === undefined) throw failure('the port is in use');
    return { host, port: taken };
  }

  /** Says that a rank's process has ended, so that no one waits for it. */
  exited(rank: number): void {
    this.exits.add(rank);
    if (this.session.members.size > 0) this.session.fail(`rank ${rank} exited before the job started`, [rank]);
  }

  async close(): Promise<void> {
    const { session } = this;
    if (this.options.once && session.failure) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, LINGER_MS);
        this.onFull = () => resolve(clearTimeout(timer));
      });
    }
    session.fail('the rendezvous was closed before all ranks arrived', []);
    this.listener.close();
  }

  private objectionTo(hello: Note): string | undefined {
    const { rank, size } = hello;
    if (isVisitor(hello) && !this.options.visit) throw new Error('the job has yet to start');
    if (isVisitor(hello)) return undefined;
    if (size !== this.options.size) return `it has a world size of ${size}, and the job's is ${this.options.size}`;
    if (typeof rank !== 'number' || !Number.isInteger(rank) || rank < 0 || rank >= size) return `${rank} is not a rank`;
    const { members, failure } = this.session;
    if (!members.has(rank)) return undefined;
    if (!failure) return `another process is already rank ${rank}`;
    // The rank is trying again. A server of rank 0's is about to close, so it hangs up, and the rank finds the next.
    if (this.options.once) throw new Error('this start-up has failed');
    this.session = this.newSession();
    return undefined;
  }

  private seat(rank: number, channel: Channel, timeoutMs: unknown): void {
    const { session, options } = this;
    session.serve(rank, channel, timeoutMs);
    for (const gone of this.exits) this.exited(gone);
    const absent = [...this.exits].filter((gone) => !session.members.has(gone));
    if (session.members.size + absent.length >= options.size) this.passOn(session);
  }

  private newSession(): Session {
    const session = new Session(this.options.size, () => this.passOn(session));
    return session;
  }

  /** Whoever arrives from now on is in another start-up than this one. */
  private passOn(session: Session): void {
    if (session !== this.session) return;
    this.session = this.newSession();
    if (this.options.once) this.listener.close();
    this.onFull();
  }
}
