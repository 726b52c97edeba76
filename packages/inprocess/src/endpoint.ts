import type { HostDevice } from '@ccl/core';
import {
  type Bound,
  type Endpoint,
  type EnvelopeLink,
  Executor,
  type Fault,
  type Inbox,
  type Links,
  type Listener,
  MAX_CONTEXTS,
  type Message,
  type Outbox,
  type Route,
  type Settings,
  type Start,
  type Topology,
  type Work,
} from '@ccl/core/backend';
import { type Door, invalid, isBlank, messageOf, mixedText, WORLD } from '@ccl/core/internal';
import type { Claim } from './checks/claims.js';
import { RankInspector } from './checks/inspector.js';
import { DeviceLedger } from './checks/memory.js';
import { CLOCK, type Clock } from './clock/rank-clock.js';
import { TimeSheet } from './clock/time-sheet.js';
import type { Cluster } from './cluster.js';
import { faultyLinks } from './faults/links.js';

export const TILE_BYTES = 64 * 1024;
/** As over TCP and shared memory. */
export const EAGER_BYTES = 64 * 1024;
export const INFO = { backend: 'simulator', engine: 'portable', transports: ['simulated'] };

const NOTHING = new Uint8Array(0);
const NO_BLOCK = { offset: 0, length: 0 };

/** The same plan with one empty tile for each block, so that it is still matched. It does not match work that has values. */
const withoutValues = (work: Work): Work => ({
  ...work,
  blocks: work.blocks.map(() => NO_BLOCK),
  fingerprint: work.fingerprint ^ 1n,
});

/** One simulated rank. It has its own memory and its own executor, and sees the others only through links. */
export class SimulatedEndpoint implements Endpoint<HostDevice> {
  readonly size: number;
  readonly founders: number;
  readonly door: Door;
  readonly localRank: number;
  readonly topology: Topology;
  readonly settings: Settings;
  readonly device: HostDevice;
  readonly info = INFO;
  readonly envelopes: EnvelopeLink | undefined;
  readonly inspector: RankInspector;
  private readonly ledger: DeviceLedger;
  private readonly executor: Executor;
  private readonly sheet = new TimeSheet();
  private scheduled = false;
  private computesUntilUs = 0;
  private cancellations = 0;

  constructor(
    private readonly cluster: Cluster,
    readonly rank: number,
  ) {
    const { options, injector, scheduler } = cluster;
    ({ size: this.size, topology: this.topology } = cluster);
    ({ settings: this.settings, founders: this.founders } = options);
    this.door = cluster.lobby.doorOf(rank);
    this.localRank = rank - this.topology.hosts.indexOf(this.topology.hosts[rank]);
    this.ledger = new DeviceLedger(rank, options.memoryBytes, options.requireFree, options.hasValues);
    const { agenda } = scheduler;
    const clock: Clock = {
      now: () => agenda.nowUs / 1000,
      compute: (ms) => this.compute(ms),
      spent: () => this.sheet.spent(agenda.nowUs),
    };
    this.device = Object.assign(this.ledger.device, { [CLOCK]: clock });
    this.inspector = new RankInspector(rank, cluster.claims, cluster.sites, (call, route, hasValues) => {
      cluster.standstill.hasCompared = false;
      cluster.clock.observe(call);
      if (call.state !== 'pending') return this.sheet.end(call, agenda.nowUs);
      const meets = call.number !== undefined && (cluster.clock.network || !options.hasValues);
      this.sheet.begin(
        call,
        meets ? cluster.attendance.attend(call, route, hasValues, agenda.nowUs) : undefined,
        agenda.nowUs,
      );
      injector?.onCall(rank);
      cluster.lobby.onCall();
    });
    const links: Links = {
      tileBytes: TILE_BYTES,
      inbox: (peer, queue): Inbox => cluster.queue(peer, rank, queue),
      outbox: (peer, queue): Outbox => cluster.queue(rank, peer, queue),
    };
    this.executor = new Executor(injector ? faultyLinks(links, rank, injector, () => this.isAlive) : links, this.wake);
    cluster.wakers[rank] = this.wake;
    this.envelopes = options.isDrawn ? this.dataWires() : undefined;
  }

  /** Core asks once for each send that could be eager. */
  get eager(): boolean {
    return this.cluster.options.isDrawn && this.cluster.scheduler.draw();
  }

  now(): number {
    return this.cluster.scheduler.timers.nowMs;
  }

  private get isAlive(): boolean {
    return this.cluster.live[this.rank] !== undefined;
  }

  listen(listener: Listener): void {
    this.cluster.live[this.rank] = listener;
  }

  post(to: number, message: Message, wire?: 'data'): void {
    const { cluster, rank } = this;
    cluster.injector?.onMove(rank);
    if (this.isAlive) cluster.wires.send(rank, to, message, wire);
  }

  /**
   * Work ends once its values have moved, its virtual time has passed and, in a collective, all ranks have come. If it
   * is drawn to be inline, it waits for no rank that it does not need, and where it takes no time it may end at once.
   */
  bind(work: Work): Bound {
    const { cluster, rank } = this;
    const { claims, clock, meetings, scheduler, injector, options } = cluster;
    let runsAtOnce = false;
    let bound: Bound | undefined;
    let blank: Start | undefined;
    const startOn: Bound = (input, output) => {
      if (isBlank(input) || isBlank(output)) {
        blank ??= this.executor.bind(withoutValues(work), () => runsAtOnce)(NOTHING, NOTHING);
        return blank;
      }
      bound ??= this.executor.bind(work, () => runsAtOnce);
      return bound(input, output);
    };
    // Empty tiles would say no more than the meeting does, unless something may come between the ranks.
    const mayOnlyMeet = work.together && !options.isDrawn && !injector;
    return (input, output) => {
      if (mayOnlyMeet && (isBlank(input) || isBlank(output))) return (call) => this.meet(work, call);
      const start = startOn(input, output);
      const hasValues = start !== blank;
      return (call) => {
        const isInline = options.isDrawn && scheduler.draw();
        const claimed = claims.beginWork(rank, input, output);
        const arrive = () => {
          const [time, meeting] = [this.time(work), work.together && meetings.attend(work, call, false).end.promise];
          return Promise.all([time, !isInline && meeting]);
        };
        const { cancellations } = this;
        const isDue = () => this.isAlive && this.cancellations === cancellations;
        const arrived = new Promise((resolve) => cluster.runOn(rank, () => isDue() && resolve(arrive())));
        runsAtOnce = isInline && !clock.network && this.isAlive && !injector?.isStalled(rank);
        const running = runsAtOnce ? claims.whileShown(rank, () => start(call)) : start(call);
        return running && this.finish(running, arrived, claimed, work.stream < MAX_CONTEXTS ? undefined : hasValues);
      };
    };
  }

  discard(context: number, route: Route): void {
    this.cluster.discard(this.rank, context, route);
  }

  async cancel(): Promise<void> {
    this.cancellations++;
    this.executor.cancel();
    this.cluster.clock.cancel(this.rank);
    this.inspector.revealAll();
  }

  after(ms: number, fire: () => void): () => void {
    const { cluster, rank } = this;
    let isStopped = false;
    const stop = cluster.scheduler.timers.add(ms, () =>
      cluster.scheduler.add(() => cluster.runOn(rank, () => isStopped || fire())),
    );
    cluster.scheduler.wake();
    return () => {
      isStopped = true;
      stop();
      cluster.scheduler.wake();
    };
  }

  async close(): Promise<void> {
    this.inspector.revealAll();
    this.cluster.close(this.rank);
    this.ledger.checkFreed();
  }

  private async meet(work: Work, call: number): Promise<Fault | undefined> {
    const [time, meeting] = [this.time(work), this.cluster.meetings.attend(work, call, true)];
    await meeting.end.promise;
    const peer = meeting.rivalOf(work);
    if (peer !== undefined) return { code: 'MISMATCH', message: 'it has made another call', peer, call };
    await time;
    return undefined;
  }

  private time(work: Work): Promise<void> | undefined {
    const { clock, scheduler } = this.cluster;
    const time = clock.time(work);
    if (!time || work.stream < MAX_CONTEXTS) return time;
    const end = this.sheet.transfer(work.route.name ?? WORLD, scheduler.agenda.nowUs);
    return time.then(() => end(scheduler.agenda.nowUs));
  }

  /** `hasValues` is given for a transfer, whose two ends have agreed on all else. */
  private async finish(
    running: Promise<Fault | undefined>,
    arrived: unknown,
    claimed: readonly Claim[],
    hasValues: boolean | undefined,
  ) {
    const fault = await running;
    if (fault?.code === 'MISMATCH' && hasValues !== undefined && !this.cluster.options.hasValues) {
      const [own, other] = [this.rank, fault.peer as number];
      const message = hasValues ? mixedText(`rank ${other}`, `rank ${own}`) : mixedText(`rank ${own}`, `rank ${other}`);
      this.cluster.live[own]?.fail({ code: 'MISMATCH', message, worldRanks: [own, other].sort((a, b) => a - b) });
    }
    if (fault) return fault;
    await arrived;
    this.cluster.claims.check(claimed);
    return undefined;
  }

  /** As on a real backend, envelopes then have wires of their own, and control messages can overtake them. */
  private dataWires(): EnvelopeLink {
    return {
      mostPayloadBytes: EAGER_BYTES,
      listen: (deliver) => {
        this.cluster.wires.deliverers[this.rank] = deliver;
      },
      send: (to, context, envelope, payload) => this.post(to, messageOf(context, envelope, payload), 'data'),
    };
  }

  private async compute(ms: unknown): Promise<void> {
    if (typeof ms !== 'number' || !(ms >= 0 && ms < Infinity)) throw invalid('ms', 'a number of 0 or more', ms);
    const { cluster, rank } = this;
    const { scheduler, injector, computing } = cluster;
    const startUs = Math.max(this.computesUntilUs, scheduler.agenda.nowUs);
    const endUs = startUs + 1000 * ms * (injector?.computeFactorOf(rank) ?? 1);
    const drawEnd = cluster.clock.draw(rank, 'compute', 'compute');
    this.computesUntilUs = endUs;
    this.sheet.compute(startUs, endUs);
    computing.add(rank);
    await new Promise<void>((resolve) => scheduler.addAt(endUs, () => cluster.runOn(rank, resolve)));
    if (this.computesUntilUs === endUs) computing.delete(rank);
    drawEnd?.();
  }

  private readonly wake = (): void => {
    if (this.scheduled) return;
    this.scheduled = true;
    this.cluster.scheduler.add(this.step);
  };

  private readonly step = (): void => {
    const { cluster, rank } = this;
    if (!this.isAlive || cluster.injector?.holdsUp(rank, this.step)) return;
    this.scheduled = false;
    cluster.claims.show(rank);
    if (this.executor.advance()) this.wake();
  };
}
