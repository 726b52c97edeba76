import { type Adapted, type AnyEndpoint, adapt, messageOf } from '../backend/adapter.js';
import { type Failure, type Listener, type Loss, type Waiting, worldRankOf } from '../backend/endpoint.js';
import { type Envelope, type Excerpt, kept, type Payload } from '../backend/envelope.js';
import type { Inspector } from '../backend/inspector.js';
import type { Message, MessageBody, Messages } from '../backend/message.js';
import type { Memory } from '../data/memory.js';
import { CclError } from '../errors.js';
import { type Fault, MAX_CONTEXTS, type Route } from '../plan/work.js';
import { CallTrace } from '../record/call-trace.js';
import type { Placing } from '../record/record-format.js';
import type { Recording } from '../record/recording.js';
import { Witness } from '../record/witness.js';
import { Fences } from './fences.js';
import { Inquests } from './inquests.js';
import { Progress } from './progress.js';
import { Vigil, type Waiters } from './vigil.js';
import { World } from './world.js';

/** A communicator, as the receiver of what happens to an endpoint. */
export interface Recipient extends Waiters {
  deliver(from: number, message: MessageBody, payload: Payload | undefined): void;
  lost(peer: number, loss: Loss): void;
  onDeath(): void;
  /** For each call or window that needs this memory, its end. */
  usesOf(memory: Memory): Promise<unknown>[];
  isWaiting(): boolean;
  /** The start-up ranks that its pending calls cannot do without. */
  needed(): number[];
  waiting(): Waiting[];
}

/** What a newcomer is told while it has no communicator. */
interface Porch {
  onWelcome(welcome: Messages['welcome']): void;
  /** A peer has been lost, or this rank has been crashed. */
  onLoss(): void;
}

/** A peer that is further along may use a context before its communicator exists here. */
class Backlog {
  readonly messages: Parameters<Recipient['deliver']>[] = [];
}

/** Core's side of an endpoint. It routes messages to communicators, and remembers which peers are lost. */
export class Router implements Listener {
  /** The only world that may be healthy. */
  world = new World(this);
  readonly losses = new Map<number, Loss>();
  ended = false;
  /** Set once this rank has been made to act as if its process had ended. */
  death: Failure | undefined;
  /** Set while this rank is a newcomer that has yet to be admitted. */
  porch: Porch | undefined;
  readonly adapted: Adapted;
  readonly progress: Progress;
  readonly inquests: Inquests;
  readonly observer: Pick<Inspector, 'observe'> | undefined;
  /** The simulator and a backend's own communicators have none. */
  readonly witness: Witness | undefined;
  /** An endpoint that the rank has moved away from has none, since what becomes of it concerns no program. */
  recording: Recording | undefined;
  readonly vigil: Vigil | undefined;
  private readonly trace: CallTrace | undefined;
  /** By context. */
  private readonly slots: (Recipient | Backlog | undefined)[] = [];
  /** Set if envelopes travel apart from control messages. */
  private readonly fences: Fences | undefined;
  /** For each peer whose data link has broken, what stops the wait for the cause. */
  private readonly suspects = new Map<number, () => void>();

  constructor(
    readonly endpoint: AnyEndpoint,
    readonly isInternal = false,
    predecessor?: Router,
  ) {
    const { inspector, replay } = endpoint;
    this.adapted = adapt(endpoint);
    this.witness = inspector || isInternal ? undefined : new Witness(endpoint, predecessor?.witness);
    if (predecessor) predecessor.recording = undefined;
    this.recording = this.witness?.recording;
    this.vigil = this.witness && !replay ? new Vigil(this, this.witness) : undefined;
    this.trace = this.vigil && CallTrace.join(endpoint);
    this.observer = inspector ?? this.trace;
    this.progress = new Progress(endpoint, this.recording);
    this.inquests = new Inquests(endpoint, this);
    replay?.attach({
      impose: (failure) => this.world.impose(failure),
      abandon: (failure) => {
        this.death = failure;
        this.world.impose(failure);
      },
      reserve: () => this.reserve(),
    });
    this.fences = endpoint.envelopes && new Fences((from, message) => this.route(from, message.context, message));
  }

  /** What a record says of the communicator of these start-up ranks, with which the job starts or to which it has grown. */
  placingIn(members: readonly number[], hasGrown: boolean): Placing {
    const { endpoint } = this;
    const { localRank, topology, settings, station } = endpoint;
    return {
      job: station?.job ?? '',
      rank: members.indexOf(endpoint.rank),
      size: members.length,
      worldRanks: hasGrown ? members.map((member) => worldRankOf(endpoint, member)) : undefined,
      localRank,
      topology: { ...topology, hosts: members.map((member) => topology.hosts[member]) },
      eagerBytes: this.adapted.envelopes.mostPayloadBytes,
      maxMessageBytes: settings.maxMessageBytes,
    };
  }

  listen(): void {
    this.endpoint.listen(this);
    this.adapted.envelopes.listen((from, context, envelope, payload) => {
      this.route(from, context, envelope, payload ?? dataOf(envelope));
      this.fences?.countArrived(from);
    });
  }

  /** The world for a communicator that `shrink` has made. */
  healthyWorld(): World {
    if (this.world.failure) this.world = new World(this);
    return this.world;
  }

  /** A `Lease` gives the number back. */
  reserve(): number {
    let context = 0;
    while (this.slots[context]) context++;
    if (context === MAX_CONTEXTS) {
      const limit = `a rank may have ${MAX_CONTEXTS} communicators that it or another member has yet to close`;
      throw new CclError('LIMIT', `${limit}. Close those no longer in use, failed ones too.`);
    }
    this.slots[context] = new Backlog();
    return context;
  }

  settle(context: number, recipient: Recipient): void {
    const reserved = this.slots[context];
    this.slots[context] = recipient;
    if (reserved instanceof Backlog)
      for (const [from, message, payload] of reserved.messages) this.route(from, context, message, payload);
    for (const [peer, loss] of this.losses) recipient.lost(peer, loss);
  }

  vacate(context: number): void {
    this.slots[context] = undefined;
  }

  post(to: number, message: Message): void {
    if (to === this.endpoint.rank) this.postToSelf(message);
    else if (this.canReach(to)) {
      const fence = this.fences?.before(to, message);
      if (fence) this.endpoint.post(to, fence);
      this.endpoint.post(to, message);
    }
  }

  send(to: number, context: number, envelope: Envelope, payload: Excerpt | undefined): void {
    if (to === this.endpoint.rank) this.postToSelf(messageOf(context, envelope, payload));
    else if (this.canReach(to)) {
      this.fences?.countSent(to);
      this.adapted.envelopes.send(to, context, envelope, payload);
    }
  }

  message(from: number, message: Message): void {
    if (message.type === 'welcome') this.porch?.onWelcome(message);
    if (message.type === 'welcome' || this.vigil?.takes(from, message) || this.inquests.takes(from, message)) return;
    // What its sender had sent before it failed is still delivered, if that has come.
    if (message.type === 'revoke' && !this.world.failure) this.progress.drain();
    if (!this.fences?.takes(from, message)) this.route(from, message.context, message, dataOf(message));
  }

  lost(peer: number, loss: Loss): void {
    if (this.ended || this.losses.has(peer)) return;
    this.progress.drain();
    this.fences?.lift(peer);
    if (this.losses.has(peer)) return;
    this.losses.set(peer, loss);
    this.suspects.get(peer)?.();
    for (const slot of this.slots) if (!(slot instanceof Backlog)) slot?.lost(peer, loss);
    this.inquests.onHeard(peer);
    this.porch?.onLoss();
  }

  severed(peer: number, fault: Fault): void {
    if (this.ended || this.losses.has(peer) || this.suspects.has(peer)) return;
    this.suspects.set(
      peer,
      this.inquests.begin(peer, () => this.lost(peer, { ...fault, exited: false })),
    );
  }

  fail(failure: Failure): void {
    this.world.fail(failure);
  }

  crash(failure: Failure): void {
    this.death ??= failure;
    this.fail(this.death);
    for (const recipient of this.recipients()) recipient.onDeath();
    this.porch?.onLoss();
  }

  hurry(): void {
    for (const member of this.world.members) member.hurry();
  }

  settled(): Promise<unknown> {
    const { released, members } = this.world;
    return Promise.all([released, ...[...members].map((member) => member.settled())]);
  }

  whenUnused(memory: Memory, action: () => void): void {
    const uses = this.ended ? [] : this.recipients().flatMap((recipient) => recipient.usesOf(memory));
    if (uses.length === 0) action();
    else Promise.all(uses).then(action);
  }

  isWaiting(): boolean {
    return this.recipients().some((recipient) => recipient.isWaiting());
  }

  needed(): number[] {
    return [...new Set(this.recipients().flatMap((recipient) => recipient.needed()))];
  }

  waiting(): Waiting[] {
    return this.recipients().flatMap((recipient) => recipient.waiting());
  }

  recipients(): Recipient[] {
    return this.slots.filter((slot): slot is Recipient => slot !== undefined && !(slot instanceof Backlog));
  }

  /** What happens to the other ranks from now on does not concern this one. `last` is the communicator that it closed last. */
  async end(last: Pick<Route, 'members'>): Promise<void> {
    this.ended = true;
    this.vigil?.stop();
    this.recording?.end();
    for (const stop of this.suspects.values()) stop();
    if (!this.world.failure) this.endpoint.door?.shut?.();
    // After a failure, whatever else goes wrong in closing is only its effect.
    await this.endpoint.close().catch((error) => (this.world.failure ? undefined : Promise.reject(error)));
    const culprits = this.world.failure?.worldRanks ?? [];
    const lowest = last.members.find((member) => !culprits.includes(member)) ?? last.members[0];
    this.trace?.leave(lowest === this.endpoint.rank);
  }

  private canReach(peer: number): boolean {
    return !this.ended && (this.losses.size === 0 || !this.losses.get(peer)?.exited);
  }

  private postToSelf(message: Message): void {
    queueMicrotask(() => this.route(this.endpoint.rank, message.context, message, dataOf(message)));
  }

  private route(from: number, context: number, message: MessageBody, payload?: Payload): void {
    if (this.ended || context >= MAX_CONTEXTS) return;
    // Only a mirror is known by a number that was not reserved here. Any other such message is a late one of a dead rank.
    if (this.isInternal) this.slots[context] ??= new Backlog();
    const slot = this.slots[context];
    if (slot instanceof Backlog) slot.messages.push([from, message, kept(payload)]);
    else slot?.deliver(from, message, payload);
  }
}

const dataOf = (message: MessageBody) => (message as { readonly data?: Uint8Array | undefined }).data;
