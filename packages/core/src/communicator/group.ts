import {
  type Endpoint,
  type Failure,
  type Fault,
  type Loss,
  MAX_CONTEXTS,
  type Route,
  type Start,
  type Topology,
  type Waiting,
} from '../backend/endpoint.js';
import type { Footprint } from '../backend/inspector.js';
import type { Message, MessageBody, Messages, MessageType } from '../backend/message.js';
import type { Limits } from '../call/options.js';
import type { Device } from '../data/buffer.js';
import { CclError, type ErrorCode, inCall, ranksText } from '../errors.js';
import { range } from '../plan/build.js';
import { Recorder } from '../record/recorder.js';
import { CallPromise, never, quietly } from './call-promise.js';
import { Pending, type Wait } from './pending.js';
import { RollCall } from './roll-call.js';
import type { Recipient, Station } from './station.js';
import type { Tenant, World } from './world.js';

type Handler<T extends MessageType> = (from: number, message: Messages[T]) => void;

/** What a group asks of, or tells, the parts of its communicator. */
interface Hooks {
  /** A call has ended, or something else has happened that a closing member may be waiting for. */
  onProgress(): void;
  /** A tile of another call has arrived in place of one of collective `call`. */
  onStrayTile(call: number, peer: number): void;
  /** Whether the loss of a member is a failure, which it is not once that member has closed properly. */
  isMissed(rank: number): boolean;
  onLoss(): void;
  /** This rank has been made to act as if its process had ended. */
  onDeath(): void;
}

/** What the parts of one communicator share: its members, its messages, its pending calls and its errors. */
export class Group implements Tenant, Recipient {
  readonly endpoint: Endpoint;
  readonly rank: number;
  readonly size: number;
  readonly device: Device;
  readonly topology: Topology;
  readonly pending = new Set<Pending>();
  /** The pending calls of `agree` and `shrink`, which a failure does not end. */
  readonly agreeing = new Set<Pick<Pending, 'wait' | 'promise'>>();
  readonly recorder: Recorder;
  readonly rollCall: RollCall;
  /** The goodbyes of the members that make no more calls. */
  readonly goodbyes = new Map<number, Messages['goodbye']>();
  /** The members that have left. */
  readonly departed = new Set<number>();
  closed = false;
  private readonly hooks = {} as Hooks;
  /** Set while a verdict is on its way, so that the pending calls are not stuck. */
  private stopVerdict: (() => void) | undefined;
  private readonly handlers = new Map<MessageType, Handler<never>[]>();
  private readonly lastingHandlers = new Map<MessageType, Handler<never>>();
  /** Left out where ranks are start-up ranks. */
  private readonly ranksByWorldRank: Map<number, number> | undefined;

  constructor(
    readonly station: Station,
    readonly world: World,
    readonly route: Route,
  ) {
    this.endpoint = station.endpoint;
    const { device, topology, size } = this.endpoint;
    const isWhole = route.members.length === size && route.members.every((member, rank) => member === rank);
    this.rank = route.rank;
    this.size = route.members.length;
    this.device = device;
    this.topology = isWhole ? topology : { ...topology, hosts: route.members.map((member) => topology.hosts[member]) };
    this.ranksByWorldRank = isWhole ? undefined : new Map(route.members.map((member, rank) => [member, rank]));
    this.recorder = new Recorder(route, station.observer, !station.isInternal);
    this.rollCall = new RollCall(this);
    world.tenants.add(this);
  }

  get context(): number {
    return this.route.contexts[this.rank];
  }

  /** The executor's stream for this communicator's collectives (0), or for one direction of a pair's transfers. */
  stream(index: number): number {
    return index * MAX_CONTEXTS + this.context;
  }

  others(): number[] {
    return range(0, this.size).toSpliced(this.rank, 1);
  }

  on<T extends MessageType>(type: T, handler: Handler<T>): void {
    if (!this.handlers.get(type)?.push(handler)) this.handlers.set(type, [handler]);
  }

  /** V8 puts a function that is assigned straight to a property in old space, where it keeps a whole closed job alive. */
  hook(hooks: Partial<Hooks>): void {
    Object.assign(this.hooks, hooks);
  }

  onProgress(): void {
    this.hooks.onProgress();
  }

  onDeath(): void {
    this.hooks.onDeath();
  }

  onEvenAfterFailure<T extends MessageType>(type: T, handler: Handler<T>): void {
    this.lastingHandlers.set(type, handler);
  }

  post(to: number, body: MessageBody): void {
    this.postAll([to], body);
  }

  /** Members that know this communicator by the same number are given the same message, which none may change. */
  postAll(ranks: readonly number[], body: MessageBody): void {
    const { members, contexts, root } = this.route;
    let message: Message | undefined;
    for (const to of ranks) {
      // A root's context is never reused, so a member that has left it need not even hear of others leaving.
      if (!root && this.departed.has(to)) continue;
      if (message?.context !== contexts[to]) message = { context: contexts[to], ...body };
      this.station.post(members[to], message);
    }
  }

  deliver(worldRank: number, message: Message): void {
    const from = this.rankOf(worldRank);
    if (from === undefined) return;
    if (message.type === 'goodbye') this.goodbyes.set(from, message);
    if (message.type === 'revoke') {
      const { code, message: text, worldRanks } = message;
      this.failUnlessLeft({ code, message: text, worldRanks });
    }
    try {
      this.lastingHandlers.get(message.type)?.(from, message as never);
      if (!this.world.failure)
        for (const handler of this.handlers.get(message.type) ?? []) handler(from, message as never);
    } catch (error) {
      if (!(error instanceof CclError)) throw error;
      this.fail(error.code, error.message, error.ranks.length > 0 ? error.ranks : [from]);
    }
  }

  lost(peer: number, { code, message }: Loss): void {
    const rank = this.rankOf(peer);
    if (rank === undefined) return;
    if (this.hooks.isMissed(rank)) {
      const name = `${this.ranksByWorldRank ? 'world ' : ''}rank ${peer}`;
      this.failUnlessLeft({ code, message: `${name} is lost: ${message}`, worldRanks: [peer] });
    }
    this.hooks.onLoss();
  }

  lossOf(rank: number): Loss | undefined {
    return this.station.losses.get(this.route.members[rank]);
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

  /** Issues a call, unless the backend watches over buffers and finds that this one's are not free. */
  hold<T>(footprint: () => Footprint, issue: () => Promise<T>): Promise<T> {
    return this.endpoint.inspector?.hold(footprint(), issue) ?? issue();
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
    if (stream !== undefined) this.endpoint.follow?.(stream);
  }

  /** Starts work. If it meets a fault the world fails, and the promise never settles. */
  execute(start: Start, call: number): Promise<void> | undefined {
    if (this.world.failure) return never();
    return start(call)?.then((fault) => fault && this.onFault(call, fault));
  }

  fail(code: ErrorCode, message: string, ranks: readonly number[]): void {
    const { members } = this.route;
    const where = this.ranksByWorldRank ? ` (in the communicator of world ${ranksText(members)})` : '';
    this.world.fail({ code, message: message + where, worldRanks: ranks.map((rank) => members[rank]) });
  }

  /** Calls `verdict`, which fails the world, unless something else does within `ms`. */
  conclude(ms: number, verdict: () => void): void {
    if (!this.world.failure) this.stopVerdict ??= this.endpoint.after(ms, verdict);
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

  /** The members of a derived communicator are among its root's. */
  revoke(failure: Failure): void {
    if (!this.route.root) this.postAll(this.others(), { type: 'revoke', ...failure });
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

  isWaiting(): boolean {
    return this.pending.size + this.agreeing.size > 0;
  }

  waiting(): Waiting[] {
    const { members } = this.route;
    const events = this.recorder.pendingEvents();
    return [...this.pending, ...this.agreeing].map(({ wait, promise }) => ({
      text: wait.text(),
      peers: wait.peers().map((rank) => members[rank]),
      endsItself: this.stopVerdict !== undefined || this.world.failure !== undefined,
      call: events.get(promise),
    }));
  }

  private rankOf(worldRank: number): number | undefined {
    return this.ranksByWorldRank ? this.ranksByWorldRank.get(worldRank) : worldRank;
  }

  /** Once this rank has left, what befalls the other members is no concern of the communicators that it still has. */
  private failUnlessLeft(failure: Failure): void {
    if (this.world.tenants.has(this)) this.world.fail(failure);
  }

  private onFault(call: number, fault: Fault): Promise<void> {
    const peer = fault.peer === undefined ? undefined : this.rankOf(fault.peer);
    if (fault.code === 'MISMATCH' && peer !== undefined) {
      // Tiles carry 32 bits of the number. The earlier of the two calls is where the ranks first differed.
      this.hooks.onStrayTile(call + Math.min(0, ((fault.call ?? call) - call) | 0), peer);
    } else if (fault.code === 'PEER_LOST' && fault.peer !== undefined) {
      this.station.severed(fault.peer, fault);
    } else {
      const place = peer === undefined ? `rank ${this.rank}` : `rank ${this.rank}, from rank ${peer}`;
      this.fail(fault.code, `on ${place}: ${fault.message}`, [peer ?? this.rank]);
    }
    return never();
  }
}
