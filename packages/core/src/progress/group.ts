import type { Adapted, AnyEndpoint } from '../backend/adapter.js';
import { type Failure, type Loss, worldRankOf } from '../backend/endpoint.js';
import type { Footprint, Inspector } from '../backend/inspector.js';
import type { Journal, Replay } from '../backend/journal.js';
import type { Messages } from '../backend/message.js';
import { CallOutcome, rejected } from '../call/call-promise.js';
import type { Limits } from '../call/options.js';
import type { Device } from '../data/buffer.js';
import { isAttached, type Span } from '../data/span.js';
import { CclError, type ErrorCode, inCall, ranksText, reasonText } from '../errors.js';
import { range } from '../plan/build.js';
import { DETACHED, MAX_CONTEXTS, type Route } from '../plan/work.js';
import { type Sites, sitesText } from '../record/call-site.js';
import type { Recording } from '../record/recording.js';
import type { Witness } from '../record/witness.js';
import type { Topology } from '../select/select.js';
import type { Inquests } from './inquests.js';
import type { World } from './world.js';

/** What a group needs of its rank. */
export interface Rank {
  readonly endpoint: AnyEndpoint;
  readonly adapted: Adapted;
  readonly losses: ReadonlyMap<number, Loss>;
  readonly witness: Witness | undefined;
  readonly inquests: Inquests;
}

/** The members of one communicator, which of them have gone, and its errors. */
export class Group {
  readonly rank: number;
  readonly size: number;
  /** Its members, as programs and messages number them. */
  readonly worldRanks: readonly number[];
  readonly endpoint: AnyEndpoint;
  readonly adapted: Adapted;
  readonly inspector: Inspector | undefined;
  readonly witness: Witness | undefined;
  readonly recording: Recording | undefined;
  readonly replay: Replay | undefined;
  /** One of those two, if there is either. */
  readonly journal: Journal | undefined;
  /** What is told where the program makes each call. */
  readonly sites: Pick<Inspector, 'enter'> | undefined;
  readonly device: Device;
  readonly topology: Topology;
  /** The goodbyes of the members that make no more calls. */
  readonly goodbyes = new Map<number, Messages['goodbye']>();
  /** The members that have left. */
  readonly departed = new Set<number>();
  /** Set from the call of `close`. */
  closed = false;
  /** Set once this rank has said its last word here. The communicator can then fail no other. */
  hasLeft = false;
  /** Set while a verdict is on its way, so that the pending calls are not stuck. */
  stopVerdict: (() => void) | undefined;
  /** Set while `grow` waits for newcomers, which ends by itself. */
  isExpecting = false;
  /** Whether its ranks are world ranks. */
  private readonly isFirst: boolean;
  private readonly losses: Rank['losses'];
  private readonly inquests: Inquests;
  /** Left out where ranks are start-up ranks. */
  private readonly ranksByWorldRank: Map<number, number> | undefined;

  constructor(
    rank: Rank,
    readonly world: World,
    readonly route: Route,
  ) {
    ({ endpoint: this.endpoint, adapted: this.adapted, losses: this.losses, inquests: this.inquests } = rank);
    const { device, topology, size, inspector } = this.endpoint;
    const { founders = size, worldRanks } = this.endpoint;
    const isWhole = route.members.length === founders && route.members.every((member, rank) => member === rank);
    this.worldRanks = worldRanks ? route.members.map((member) => worldRanks[member]) : route.members;
    this.isFirst = isWhole && !worldRanks;
    this.rank = route.rank;
    this.size = route.members.length;
    this.inspector = inspector;
    this.witness = rank.witness;
    this.recording = rank.witness?.recording;
    this.replay = this.endpoint.replay;
    this.journal = this.recording ?? this.replay;
    this.sites = inspector ?? (rank.witness?.notesSites ? rank.witness : undefined);
    this.device = device;
    this.topology =
      isWhole && founders === size
        ? topology
        : { ...topology, hosts: route.members.map((member) => topology.hosts[member]) };
    this.ranksByWorldRank =
      isWhole && founders === size && !worldRanks
        ? undefined
        : new Map(route.members.map((member, rank) => [member, rank]));
  }

  get context(): number {
    return this.route.contexts[this.rank];
  }

  /** What follows a text about this communicator, if it has been named. */
  get place(): string {
    const { name } = this.route;
    return name === undefined
      ? ''
      : ` (in the communicator ${JSON.stringify(name)} of world ${ranksText(this.worldRanks)})`;
  }

  /** The executor's stream for this communicator's collectives (0), or for one direction of a pair's transfers. */
  stream(index: number): number {
    return index * MAX_CONTEXTS + this.context;
  }

  others(): number[] {
    return range(0, this.size).toSpliced(this.rank, 1);
  }

  rankOf(worldRank: number): number | undefined {
    return this.ranksByWorldRank ? this.ranksByWorldRank.get(worldRank) : worldRank;
  }

  /** A start-up rank, as this communicator's errors name it. */
  nameOf(member: number): string {
    return `${this.isFirst ? '' : 'world '}rank ${worldRankOf(this.endpoint, member)}`;
  }

  lossOf(rank: number): Loss | undefined {
    return this.losses.get(this.route.members[rank]);
  }

  hasSaidGoodbye(rank: number): boolean {
    return this.goodbyes.size > 0 && this.goodbyes.has(rank);
  }

  /** What a call rejects with at once, if it cannot be made. */
  refusal(): Promise<never> | undefined {
    if (this.closed) return rejected(new CclError('CLOSED', 'this communicator has been closed'));
    if (this.world.failure) return this.failed();
    return this.replay?.isFailureDue ? this.failLater(this.replay) : undefined;
  }

  /** A replay ignores signals, since its record says what came of them. */
  isAborted({ signal }: Limits): boolean {
    return signal?.aborted === true && !this.replay;
  }

  /** Makes a call that takes no number, so that a wrong argument concerns no other rank. */
  attempt<T>(name: string, call: () => Promise<T>): Promise<T> {
    try {
      return this.refusal() ?? call();
    } catch (error) {
      return rejected(inCall(name, error));
    }
  }

  /** Issues a call, unless the backend watches over buffers and finds that this one's are not free. */
  hold<T>(footprint: () => Footprint, issue: () => Promise<T>): Promise<T> {
    return this.inspector?.hold(footprint(), issue) ?? issue();
  }

  /** `sites` has the places of some members' calls in the program, and `local` is what only this rank's errors have. */
  fail(code: ErrorCode, message: string, ranks: readonly number[], sites?: Sites, local?: ErrorOptions): void {
    if (this.hasLeft) return;
    const { members } = this.route;
    const where =
      !this.isFirst && this.route.name === undefined
        ? ` (in the communicator of world ${ranksText(this.worldRanks)})`
        : this.place;
    const text = message + where + (sites ? sitesText(sites) : '');
    this.world.fail({ code, message: text, worldRanks: ranks.map((rank) => members[rank]) }, local);
  }

  /** Calls `verdict`, which fails the world, unless something else does within `ms`. */
  conclude(ms: number, verdict: () => void): void {
    if (!this.world.failure) this.stopVerdict ??= this.endpoint.after(ms, verdict);
  }

  /** The same, once all that this start-up rank has said must have come. */
  concludeAbout(peer: number, verdict: () => void): void {
    if (!this.world.failure) this.stopVerdict ??= this.inquests.begin(peer, verdict);
  }

  /** Fails the world because `peer` has closed and a call needs it. */
  failForClosed(peer: number, call: string): void {
    this.fail('PEER_LOST', `rank ${peer} has closed, but ${call} on rank ${this.rank} needs it`, [peer]);
  }

  /** The others are counting on a call that has begun, so whatever it throws ends them all. */
  failForError(call: string, error: unknown): void {
    if (error instanceof CclError && error.ranks.length > 0) this.fail(error.code, error.message, error.ranks);
    else {
      const code = error instanceof CclError ? error.code : error instanceof RangeError ? 'LIMIT' : 'PEER_LOST';
      this.fail(code, `${call} failed on rank ${this.rank}: ${reasonText(error)}`, [this.rank]);
    }
  }

  /** The promise of a call that comes after the failure. */
  failed(): Promise<never> {
    return rejected(this.failureError(), this.world.observe);
  }

  error(code: ErrorCode, message: string, ranks: readonly number[]): CclError {
    return new CclError(code, message, { ranks, worldRanks: ranks.map((rank) => this.worldRanks[rank]) });
  }

  failureError(): CclError {
    const { code, message, worldRanks: culprits } = this.world.failure as Failure;
    const ranks = culprits.flatMap((culprit) => this.rankOf(culprit) ?? []).sort((a, b) => a - b);
    const worldRanks = culprits.map((culprit) => worldRankOf(this.endpoint, culprit));
    return new CclError(code, message, { ranks, worldRanks, ...this.world.local });
  }

  /** Throws `DEVICE` if a call's buffer has lost its memory since it was checked. */
  checkAttached(span: Span): void {
    if (!isAttached(span)) throw this.error(DETACHED.code, `on rank ${this.rank}: ${DETACHED.message}`, [this.rank]);
  }

  private failLater(replay: Replay): Promise<never> {
    const outcome = new CallOutcome<never>();
    replay.afterFailure(() => outcome.reject(this.failureError(), this.world.observe));
    return outcome.promise;
  }
}
