import type { Seating } from '../backend/door.js';
import { type Failure, type Loss, worldRankOf } from '../backend/endpoint.js';
import type { Journal, Replay, Ruling } from '../backend/journal.js';
import { CallOutcome, quietly, whenSettled } from '../call/call-promise.js';
import { type Limits, NO_LIMITS } from '../call/options.js';
import { Exchange } from '../collectives/exchange.js';
import { FixedCollectives } from '../collectives/fixed-collectives.js';
import { Fusion } from '../collectives/fusion.js';
import { Routines } from '../collectives/routines.js';
import { Sequence } from '../collectives/sequence.js';
import { Values } from '../collectives/values.js';
import { Admission } from '../failure/admission.js';
import { Departure } from '../failure/departure.js';
import { Diagnosis } from '../failure/diagnosis.js';
import { Recovery } from '../failure/recovery.js';
import { Matcher } from '../p2p/matcher.js';
import { Mover } from '../p2p/mover.js';
import { PointToPoint } from '../p2p/point-to-point.js';
import { MAX_CONTEXTS, type Route } from '../plan/work.js';
import { Context } from '../progress/context.js';
import { Router } from '../progress/router.js';
import { RemoteAccess } from '../rma/remote-access.js';
import { Signals } from '../rma/signals.js';
import type { WindowParts } from '../rma/window.js';
import { limitClosing, readCloseLimits } from './close-limits.js';
import type { Lifecycle } from './lifecycle.js';
import { Lineage } from './lineage.js';
import { Subgroups } from './subgroups.js';

const LEFT_OUT: Loss = { code: 'PEER_LOST', message: 'it was left out as the job grew', exited: false };

/** Wires the parts of one communicator together, and closes them. `C` is the public face of each. */
export class Parts<C extends object> implements Lifecycle {
  readonly context: Context;
  readonly sequence: Sequence;
  readonly collectives: FixedCollectives;
  readonly exchange: Exchange;
  readonly fusion: Fusion;
  readonly pointToPoint: PointToPoint;
  readonly values: Values;
  readonly windows: WindowParts;
  readonly subgroups: Subgroups<C>;
  readonly recovery: Recovery<C>;
  readonly admission: Admission<C>;
  readonly face: C;
  private readonly departure: Departure;
  /** The open communicators that it is one of: its parent's children, or all that `open` and `shrink` have made. */
  private readonly siblings: Set<Parts<C>>;
  private readonly children = new Set<Parts<C>>();
  private left: Promise<void> | undefined;
  private closeCalled = false;
  /** Set once `grow` has replaced it. What goes wrong in it then concerns nobody. */
  private isRetired = false;

  constructor(
    router: Router,
    route: Route,
    private readonly faceOf: (parts: Parts<C>) => C,
    private readonly roots = new Set<Parts<C>>(),
    private readonly lineage = new Lineage<Parts<C>>(),
    parent?: Parts<C>,
  ) {
    const context = new Context(router, route, parent?.context);
    const { group, calls } = context;
    this.context = context;
    if (group.journal && parent?.context.group.closed) group.closed = true;
    this.siblings = (parent ? parent.children : roots).add(this);
    const sequence = new Sequence(context, (ledger) => new Diagnosis(context, ledger));
    this.sequence = sequence;
    const [routines, mover] = [new Routines(group), new Mover(context)];
    this.collectives = new FixedCollectives({ group, routines, mover }, sequence);
    this.exchange = new Exchange(context, sequence, mover);
    this.fusion = new Fusion({ group, routines, mover }, sequence);
    const matcher = new Matcher(context, mover);
    this.pointToPoint = new PointToPoint({ group, calls, matcher }, mover);
    const values = new Values(group, sequence, routines, this.exchange);
    const signals = new Signals(context);
    this.values = values;
    this.windows = { group, calls, sequence, values, signals, access: new RemoteAccess(context, mover, signals) };
    context.hook({ windowsOn: (memory) => this.windows.access.windowsOn(memory) });
    this.subgroups = new Subgroups(
      context,
      sequence,
      values,
      (child) => new Parts(router, child, faceOf, roots, lineage, this).face,
    );
    this.departure = new Departure(context, sequence, matcher);
    this.recovery = new Recovery(context, sequence, (survivors) => {
      router.endpoint.regroup?.(survivors);
      const { face, recovery } = this.rootBeside(survivors);
      return { communicator: face, recovery };
    });
    this.admission = new Admission(group, sequence, values, this.recovery, {
      own: () => this.face,
      move: (seating, ruling, call) => {
        const { face, recovery } = this.move(seating, ruling, call);
        return { communicator: face, recovery };
      },
    });
    this.face = faceOf(this);
    router.settle(group.context, context);
  }

  get observed(): boolean {
    return this.router.world.observed;
  }

  get death(): Failure | undefined {
    const { death, endpoint } = this.router;
    return death && { ...death, worldRanks: death.worldRanks.map((rank) => worldRankOf(endpoint, rank)) };
  }

  crash(failure: Failure): void {
    const { router } = this;
    router.crash({ ...failure, worldRanks: [router.endpoint.rank] });
  }

  /** That of the endpoint which the rank is on now. */
  private get router(): Router {
    return (this.lineage.latest ?? this).context.router;
  }

  get replay(): Replay | undefined {
    return this.context.group.replay;
  }

  /** Says that the program has just called `callee`, where the places of calls are noted. */
  enter(callee: unknown): this {
    this.context.group.sites?.enter(callee);
    return this;
  }

  /** The same for a call that takes so long anyway that its place is always noted. */
  enterSlowly(callee: unknown): this {
    const { sites, witness } = this.context.group;
    (sites ?? witness)?.enter(callee);
    return this;
  }

  rootBeside(route: Route): Parts<C> {
    return new Parts(this.context.router, route, this.faceOf, this.roots, this.lineage);
  }

  async close(given?: unknown): Promise<void> {
    const { group } = this.context;
    const limits = readCloseLimits(given);
    let reports = !this.closeCalled;
    this.closeCalled = true;
    const stop = limitClosing(this, limits, () => (reports = true));
    // The limits that it was given stand in for the backend's deadline.
    const leaving = limits.timeoutMs === undefined ? NO_LIMITS : { timeoutMs: Infinity };
    if (!group.closed) {
      group.witness?.note('close()', group.route);
      if (group.journal) this.left = this.departAtGate(group.journal, leaving);
    }
    await this.leave(leaving).finally(stop);
    if (reports && !this.isRetired && group.world.failure && !group.world.observed) await group.failed();
  }

  /** This communicator and the open ones that derive from it. */
  family(): Parts<C>[] {
    return [this, ...[...this.children].flatMap((child) => child.family())];
  }

  async closeAll(): Promise<void> {
    const outcomes: PromiseSettledResult<void>[] = [];
    const { lineage } = this;
    const open = () => [...(lineage.latest ?? this).roots].filter(({ isRetired }) => !isRetired);
    for (let due = [lineage.latest ?? this, ...open()]; due.length > 0; due = open())
      outcomes.push(...(await Promise.allSettled([...new Set(due)].map((root) => root.close()))));
    await lineage.retired;
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  /** Makes the communicator that `grow` has agreed on, and closes all that the rank had before. `call` is its number in the journal. */
  private move({ endpoint, newcomers }: Seating, ruling: Ruling, call: number): Parts<C> {
    const { group, router: old } = this.context;
    const earlier = [...this.roots];
    const router = endpoint ? new Router(endpoint, false, old) : old;
    const members = [...(endpoint ? group.route.members.keys() : group.route.members), ...newcomers];
    // A newcomer, and every rank of a fresh endpoint, has no other communicator. A member that was left out has no context.
    const contexts = members.map((_, rank) =>
      endpoint || rank >= group.size ? 0 : (ruling.contexts[ruling.members.indexOf(rank)] ?? MAX_CONTEXTS),
    );
    const route = { rank: group.rank, members, contexts, name: group.route.name };
    router.recording?.decide({ kind: 'growth', call, ...router.placingIn(members, true) });
    if (endpoint) router.reserve();
    const grown = new Parts(router, route, this.faceOf, endpoint ? undefined : this.roots, this.lineage);
    this.lineage.latest = grown;
    if (endpoint) router.listen();
    for (const newcomer of newcomers) router.post(newcomer, { type: 'welcome', context: 0, members, contexts });
    for (const rank of group.others().filter((each) => !ruling.members.includes(each)))
      router.lost(members[rank], group.lossOf(rank) ?? LEFT_OUT);
    if (old.death) grown.crash(old.death);
    for (const root of earlier) {
      for (const parts of root.family()) parts.isRetired = parts.context.group.closed = true;
      // In a replay, ranks that lag behind may still need it.
      if (!group.replay) this.lineage.retire(root.leave(NO_LIMITS));
    }
    return grown;
  }

  private leave(limits: Limits): Promise<void> {
    this.left ??= this.depart(limits);
    return this.left;
  }

  /** Under a replay the rank stays until the program is told, since ranks that lag behind may still need it. */
  private departAtGate(journal: Journal, limits: Limits): Promise<void> {
    const { replay, recording } = this.context.group;
    const outcome = new CallOutcome<void>();
    const telling = journal.gate(outcome);
    // How soon the others would otherwise refuse calls depends on timing.
    for (const { context } of this.family()) context.group.closed = true;
    if (replay) {
      telling.fulfil();
      return quietly(outcome.promise).then(() => this.depart(limits));
    }
    const departed = this.depart(limits);
    whenSettled(departed, () => {
      recording?.noteServed();
      telling.fulfil();
    });
    return outcome.promise.then(() => departed);
  }

  private async depart(limits: Limits): Promise<void> {
    const { group, calls, router } = this.context;
    const { access, signals } = this.windows;
    group.closed = true;
    calls.cancelPassive();
    if (this.recovery.busy) await this.recovery.busy;
    while (signals.sending) await signals.sending;
    await this.departure.leave({
      limits,
      closeChildren: () => Promise.all([...this.children].map((child) => child.leave(limits))),
      isLast: () => this.roots.size === 1 && this.roots.has(this),
    });
    access.concealAll();
    this.siblings.delete(this);
    if (this.roots.size === 0) await router.end(group.route);
  }
}
