import {
  type Failure,
  type Fault,
  MAX_CONTEXTS,
  type Route,
  type Start,
  type Topology,
  type Waiting,
} from '../backend/endpoint.js';
import type { Message, MessageBody, Messages, MessageType } from '../backend/message.js';
import type { Limits } from '../call/options.js';
import type { Device } from '../data/buffer.js';
import { CclError, type ErrorCode, inCall, ranksText } from '../errors.js';
import { CallPromise, never, quietly } from './call-promise.js';
import { Pending, type Wait } from './pending.js';
import type { Tenant, World } from './world.js';

/** A data link can break just before the message that says why. This long is left for that message. */
const CAUSE_GRACE_MS = 500;

type Handler<T extends MessageType> = (from: number, message: Messages[T]) => void;

/** What the parts of one communicator share: its members, its messages, its pending calls and its errors. */
export class Group implements Tenant {
  readonly rank: number;
  readonly size: number;
  readonly device: Device;
  readonly topology: Topology;
  readonly pending = new Set<Pending>();
  /** The goodbyes of the members that make no more calls. */
  readonly goodbyes = new Map<number, Messages['goodbye']>();
  closed = false;
  /** Called when a call ends, or anything else happens that a closing member may be waiting for. */
  onProgress = (): void => {};
  /** Called when a tile of another call arrives in place of one of collective `call`. */
  onStrayTile = (_call: number, _peer: number): void => {};
  /** Set while a verdict is on its way, so that the pending calls are not stuck. */
  private stopVerdict: (() => void) | undefined;
  private readonly handlers = new Map<MessageType, Handler<never>[]>();
  private readonly ranksByWorldRank: Map<number, number> | undefined;

  constructor(
    readonly world: World,
    readonly route: Route,
    readonly isRoot: boolean,
  ) {
    const { device, topology } = world.endpoint;
    this.rank = route.rank;
    this.size = route.members.length;
    this.device = device;
    this.topology = isRoot ? topology : { ...topology, hosts: route.members.map((member) => topology.hosts[member]) };
    this.ranksByWorldRank = isRoot ? undefined : new Map(route.members.map((member, rank) => [member, rank]));
  }

  get context(): number {
    return this.route.contexts[this.rank];
  }

  /** The executor's stream for this communicator's collectives (0), or for one direction of a pair's transfers. */
  stream(index: number): number {
    return index * MAX_CONTEXTS + this.context;
  }

  others(): number[] {
    return this.route.members.map((_, rank) => rank).filter((rank) => rank !== this.rank);
  }

  on<T extends MessageType>(type: T, handler: Handler<T>): void {
    this.handlers.set(type, [...(this.handlers.get(type) ?? []), handler]);
  }

  post(to: number, body: MessageBody): void {
    this.world.post(this.route.members[to], { ...body, context: this.route.contexts[to] });
  }

  deliver(worldRank: number, message: Message): void {
    const from = this.rankOf(worldRank);
    if (from === undefined) return;
    try {
      for (const handler of this.handlers.get(message.type) ?? []) handler(from, message as never);
    } catch (error) {
      if (!(error instanceof CclError)) throw error;
      this.fail(error.code, error.message, error.ranks.length > 0 ? error.ranks : [from]);
    }
  }

  /** What a call rejects with at once, if it cannot be made. */
  refusal(): Promise<never> | undefined {
    if (this.closed) return CallPromise.rejected(new CclError('CLOSED', 'this communicator has been closed'));
    return this.world.failure && this.failed();
  }

  /** Makes a call that takes no number, so that a wrong argument concerns no other rank. */
  attempt<T>(name: string, call: () => Promise<T>): Promise<T> {
    try {
      return this.refusal() ?? call();
    } catch (error) {
      return CallPromise.rejected(inCall(name, error));
    }
  }

  /** Gives a call its deadline and ends it if the world fails. If `body` rejects, the world fails. */
  track<T>(wait: Wait, limits: Limits, body: Promise<T>): Promise<T> {
    return new Pending(this, wait, limits, body).promise;
  }

  /** Tracks something that no program awaits. It resolves however that ends, and a failure stays unobserved. */
  trackQuietly(wait: Wait, body: Promise<unknown>): Promise<unknown> {
    return quietly(this.track(wait, {}, body));
  }

  /** Orders a call that is being issued after its `stream`, on a backend that has streams. */
  follow({ stream }: Limits): void {
    if (stream !== undefined) this.world.endpoint.follow?.(stream);
  }

  /** Starts work. If it meets a fault the world fails, and the promise never settles. */
  execute(start: Start, call: number): Promise<void> | undefined {
    if (this.world.failure) return never();
    return start(call)?.then((fault) => fault && this.onFault(call, fault));
  }

  fail(code: ErrorCode, message: string, ranks: readonly number[]): void {
    const { members } = this.route;
    const where = this.isRoot ? '' : ` (in the communicator of world ${ranksText(members)})`;
    this.world.fail({ code, message: message + where, worldRanks: ranks.map((rank) => members[rank]) });
  }

  /** Fails the world because `peer` has closed and a call needs it. */
  failForClosed(peer: number, call: string): void {
    this.fail('PEER_LOST', `rank ${peer} has closed, but ${call} on rank ${this.rank} needs it`, [peer]);
  }

  /** The promise of a call that comes after the failure. */
  failed(): Promise<never> {
    return CallPromise.rejected(this.failureError(), this.world.observe);
  }

  error(code: ErrorCode, message: string, ranks: readonly number[]): CclError {
    return new CclError(code, message, { ranks, worldRanks: ranks.map((rank) => this.route.members[rank]) });
  }

  failureError(): CclError {
    const { code, message, worldRanks } = this.world.failure as Failure;
    const ranks = worldRanks.flatMap((worldRank) => this.rankOf(worldRank) ?? []).sort((a, b) => a - b);
    return new CclError(code, message, { ranks, worldRanks });
  }

  /** Ends the calls that only wait for something that may never come. */
  cancelPassive(): void {
    for (const pending of this.pending) {
      if (pending.wait.passive) pending.withdraw('CLOSED', `the communicator was closed during ${pending.wait.text()}`);
    }
  }

  interrupt(): void {
    this.stopVerdict?.();
    for (const pending of this.pending) pending.interrupt();
  }

  settled(): Promise<unknown> {
    return Promise.all([...this.pending].map(({ promise }) => quietly(promise)));
  }

  hurry(): void {
    for (const { wait } of this.pending) wait.inquire?.();
  }

  waiting(): Waiting[] {
    if (this.stopVerdict) return [];
    const { members } = this.route;
    return [...this.pending].map(({ wait }) => ({
      text: wait.text(),
      peers: wait.peers().map((rank) => members[rank]),
    }));
  }

  private rankOf(worldRank: number): number | undefined {
    return this.ranksByWorldRank ? this.ranksByWorldRank.get(worldRank) : worldRank;
  }

  private onFault(call: number, fault: Fault): Promise<void> {
    const { world } = this;
    const peer = fault.peer === undefined ? undefined : this.rankOf(fault.peer);
    if (fault.code === 'MISMATCH' && peer !== undefined) {
      // Tiles carry 32 bits of the number. The earlier of the two calls is where the ranks first differed.
      this.onStrayTile(call + Math.min(0, ((fault.call ?? call) - call) | 0), peer);
    } else if (fault.code === 'PEER_LOST' && fault.peer !== undefined) {
      const failure = {
        code: fault.code,
        message: `rank ${fault.peer} is lost: ${fault.message}`,
        worldRanks: [fault.peer],
      };
      this.conclude(CAUSE_GRACE_MS, () => world.fail(failure));
    } else {
      const place = peer === undefined ? `rank ${this.rank}` : `rank ${this.rank}, from rank ${peer}`;
      this.fail(fault.code, `on ${place}: ${fault.message}`, [peer ?? this.rank]);
    }
    return never();
  }

  /** Calls `verdict`, which fails the world, unless something else does within `ms`. */
  conclude(ms: number, verdict: () => void): void {
    if (!this.world.failure) this.stopVerdict ??= this.world.endpoint.after(ms, verdict);
  }
}
