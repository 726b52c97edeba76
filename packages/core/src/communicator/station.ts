import {
  type Endpoint,
  type Failure,
  type Fault,
  type Listener,
  type Loss,
  MAX_CONTEXTS,
  type Waiting,
} from '../backend/endpoint.js';
import type { Inspector } from '../backend/inspector.js';
import type { Message } from '../backend/message.js';
import { CclError } from '../errors.js';
import { CallTrace } from '../record/call-trace.js';
import { World } from './world.js';

/** A data link can break just before the message that says why. This long is left for that message. */
const CAUSE_GRACE_MS = 500;

/** A communicator, as the receiver of what happens to an endpoint. */
export interface Recipient {
  deliver(from: number, message: Message): void;
  lost(peer: number, loss: Loss): void;
  onDeath(): void;
  isWaiting(): boolean;
  waiting(): Waiting[];
}

/** A peer that is further along may use a context before its communicator exists here. */
type Slot = Recipient | { readonly backlog: [from: number, message: Message][] };

/** Core's side of an endpoint. It routes messages to communicators, and remembers which peers are lost. */
export class Station implements Listener {
  /** The only world that may be healthy. */
  world = new World(this);
  readonly losses = new Map<number, Loss>();
  ended = false;
  /** Set once this rank has been made to act as if its process had ended. */
  death: Failure | undefined;
  readonly observer: Pick<Inspector, 'observe'> | undefined;
  private readonly trace: CallTrace | undefined;
  private readonly slots = new Map<number, Slot>();
  /** For each peer whose data link has broken, what stops the wait for the cause. */
  private readonly suspects = new Map<number, () => void>();

  constructor(
    readonly endpoint: Endpoint,
    readonly isInternal: boolean,
  ) {
    this.trace = endpoint.inspector || isInternal ? undefined : CallTrace.join(endpoint);
    this.observer = endpoint.inspector ?? this.trace;
  }

  /** The world for a communicator that `shrink` has made. */
  healthyWorld(): World {
    if (this.world.failure) this.world = new World(this);
    return this.world;
  }

  /** A context is never reused after a failure, since its queues may hold stray tiles. */
  reserve(): number {
    let context = 0;
    while (this.slots.has(context)) context++;
    if (context === MAX_CONTEXTS) {
      const limit = `a rank may have ${MAX_CONTEXTS} communicators, counting those that have failed`;
      throw new CclError('LIMIT', `${limit}. Close those no longer in use.`);
    }
    this.slots.set(context, { backlog: [] });
    return context;
  }

  settle(context: number, recipient: Recipient): void {
    const reserved = this.slots.get(context);
    this.slots.set(context, recipient);
    if (reserved && 'backlog' in reserved) for (const [from, message] of reserved.backlog) this.message(from, message);
    for (const [peer, loss] of this.losses) recipient.lost(peer, loss);
  }

  vacate(context: number): void {
    this.slots.delete(context);
  }

  post(to: number, message: Message): void {
    if (to === this.endpoint.rank) queueMicrotask(() => this.message(to, message));
    else if (!this.ended && !this.losses.get(to)?.exited) this.endpoint.post(to, message);
  }

  message(from: number, message: Message): void {
    if (this.ended || message.context >= MAX_CONTEXTS) return;
    const slot = this.slots.get(message.context);
    if (!slot) this.slots.set(message.context, { backlog: [[from, message]] });
    else if ('backlog' in slot) slot.backlog.push([from, message]);
    else slot.deliver(from, message);
  }

  lost(peer: number, loss: Loss): void {
    if (this.ended || this.losses.has(peer)) return;
    this.losses.set(peer, loss);
    this.suspects.get(peer)?.();
    for (const slot of this.slots.values()) if ('deliver' in slot) slot.lost(peer, loss);
  }

  severed(peer: number, fault: Fault): void {
    if (this.ended || this.losses.has(peer) || this.suspects.has(peer)) return;
    this.suspects.set(
      peer,
      this.endpoint.after(CAUSE_GRACE_MS, () => this.lost(peer, { ...fault, exited: false })),
    );
  }

  fail(failure: Failure): void {
    this.world.fail(failure);
  }

  crash(failure: Failure): void {
    this.death ??= failure;
    this.fail(this.death);
    for (const recipient of this.recipients()) recipient.onDeath();
  }

  hurry(): void {
    for (const tenant of this.world.tenants) tenant.hurry();
  }

  settled(): Promise<unknown> {
    const { released, tenants } = this.world;
    return Promise.all([released, ...[...tenants].map((tenant) => tenant.settled())]);
  }

  isWaiting(): boolean {
    return this.recipients().some((recipient) => recipient.isWaiting());
  }

  waiting(): Waiting[] {
    return this.recipients().flatMap((recipient) => recipient.waiting());
  }

  /** What happens to the other ranks from now on does not concern this one. */
  async end(): Promise<void> {
    this.ended = true;
    for (const stop of this.suspects.values()) stop();
    // After a failure, whatever else goes wrong in closing is only its effect.
    await this.endpoint.close().catch((error) => (this.world.failure ? undefined : Promise.reject(error)));
    this.trace?.leave();
  }

  private recipients(): Recipient[] {
    return [...this.slots.values()].filter((slot) => 'deliver' in slot);
  }
}
