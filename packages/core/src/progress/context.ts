import type { Failure, Loss, Waiting } from '../backend/endpoint.js';
import type { Payload } from '../backend/envelope.js';
import type { MessageBody } from '../backend/message.js';
import { quietly } from '../call/call-promise.js';
import type { Memory } from '../data/memory.js';
import type { Route } from '../plan/work.js';
import { Recorder } from '../record/recorder.js';
import { Group } from './group.js';
import { Lease } from './lease.js';
import { Messenger } from './messenger.js';
import { needsOf } from './pending.js';
import { PendingCalls } from './pending-calls.js';
import { RollCall } from './roll-call.js';
import type { Recipient, Router } from './router.js';
import { Trails } from './trails.js';
import type { Waiter } from './vigil.js';
import type { WorldMember } from './world.js';

/** A rank says whom its latest calls wait for, so that an answer costs the same however many are pending. */
const MOST_TRAILED_CALLS = 64;

/** What the parts of a communicator that deal with closing and recovery are asked or told. */
interface Hooks {
  /** Whether the loss of a member is a failure, which it is not once that member has closed properly. */
  isMissed(rank: number): boolean;
  onLoss(): void;
  /** This rank has been made to act as if its process had ended. */
  onDeath(): void;
  /** For each window on this memory, its closing. */
  windowsOn(memory: Memory): Promise<unknown>[];
}

/** The members, messages and pending calls of one communicator. Most of its parts need these three and no more. */
export type Basics = Pick<Context, 'group' | 'messenger' | 'calls'>;

/** One communicator as its rank and its world see it. It makes what the communicator's parts share. */
export class Context implements WorldMember, Recipient {
  readonly group: Group;
  readonly messenger: Messenger;
  readonly calls: PendingCalls;
  /** It is shared with the root that this communicator derives from. */
  readonly lease: Lease;
  /** The pending calls of `agree` and `shrink`, which a failure does not end. */
  readonly agreeing = new Set<Waiter & { readonly ticket: number | undefined }>();
  private readonly hooks = {} as Hooks;

  constructor(
    readonly router: Router,
    route: Route,
    parent: Context | undefined,
  ) {
    const world = parent ? parent.group.world : router.healthyWorld();
    this.lease = parent ? parent.lease : new Lease(router, route);
    this.group = new Group(router, world, route);
    this.messenger = new Messenger(this.group, router);
    const recorder = new Recorder(route, this.group.worldRanks, router.observer, !router.isInternal, router.witness);
    const rollCall = new RollCall(this.group, this.messenger, {
      recorder,
      isWaiting: () => router.isWaiting(),
      locate: () => this.calls.locate(),
    });
    const trails = new Trails(this.group, this.messenger, () => router.needed());
    this.calls = new PendingCalls(this.group, recorder, rollCall, trails, router.progress, router.vigil);
    this.calls.hook({ onSevered: (peer, fault) => router.lost(peer, { ...fault, exited: false }) });
    world.members.add(this);
  }

  /** As `PendingCalls.hook`. */
  hook(hooks: Partial<Hooks>): void {
    Object.assign(this.hooks, hooks);
  }

  deliver(worldRank: number, message: MessageBody, payload: Payload | undefined): void {
    const from = this.group.rankOf(worldRank);
    if (from === undefined) return;
    if (message.type === 'goodbye') this.group.goodbyes.set(from, message);
    else if (message.type === 'revoke') {
      const { code, message: text, worldRanks } = message;
      this.failUnlessLeft({ code, message: text, worldRanks });
      if (!this.group.route.root) this.lease.onFailed(from);
    }
    this.messenger.deliver(from, message, payload);
  }

  lost(peer: number, { code, message, exited }: Loss): void {
    const rank = this.group.rankOf(peer);
    if (rank === undefined) return;
    if (this.hooks.isMissed(rank))
      this.failUnlessLeft({ code, message: `${this.group.nameOf(peer)} is lost: ${message}`, worldRanks: [peer] });
    this.hooks.onLoss();
    if (exited && !this.group.route.root) this.lease.onGone(rank);
  }

  onDeath(): void {
    this.hooks.onDeath();
  }

  /** The members of a derived communicator are among its root's. */
  revoke(failure: Failure): void {
    if (!this.group.route.root) this.messenger.postAll(this.group.others(), { type: 'revoke', ...failure });
  }

  interrupt(): void {
    const { stopVerdict, route, world, rank } = this.group;
    stopVerdict?.();
    for (const pending of this.calls.all()) pending.interrupt();
    if (!route.root) world.released.then(() => this.lease.onFailed(rank));
  }

  settled(): Promise<unknown> {
    return Promise.all(this.calls.all().map(({ promise }) => quietly(promise)));
  }

  usesOf(memory: Memory): Promise<unknown>[] {
    if (this.group.world.failure) return [];
    const calls = this.calls.all().filter(({ wait }) => wait.holds?.(memory) ?? true);
    return [...calls.map(({ promise }) => quietly(promise)), ...this.hooks.windowsOn(memory)];
  }

  hurry(): void {
    for (const { wait } of this.calls.all()) wait.inquire?.();
  }

  isWaiting(): boolean {
    return this.calls.size + this.agreeing.size > 0;
  }

  needed(): number[] {
    const waiters = [...this.calls.all(MOST_TRAILED_CALLS), ...this.agreeing];
    return waiters.flatMap(({ wait }) => needsOf(wait).map((rank) => this.group.route.members[rank]));
  }

  waiters() {
    return [...this.calls.all(), ...this.agreeing];
  }

  waiting(): Waiting[] {
    const { route, stopVerdict, isExpecting, world } = this.group;
    return this.waiters().map((waiter) => ({
      text: waiter.wait.text() + this.group.place,
      isIgnored: 'isAwaited' in waiter && waiter.ticket !== undefined && !waiter.isAwaited,
      peers: waiter.wait.peers().map((rank) => route.members[rank]),
      endsItself: stopVerdict !== undefined || isExpecting || world.failure !== undefined,
      call: this.calls.recorder.eventOf(waiter.ticket),
    }));
  }

  /** Once this rank has left, what befalls the other members is no concern of the communicators that it still has. */
  private failUnlessLeft(failure: Failure): void {
    if (!this.group.hasLeft) this.group.world.fail(failure);
  }
}
