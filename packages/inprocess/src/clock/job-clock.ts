import type { CallEvent } from '@ccl/core';
import type { Work } from '@ccl/core/backend';
import type { Anchor, Choice, Facts, Trace } from '@ccl/core/internal';
import type { Injector } from '../faults/injector.js';
import type { Scheduler } from '../scheduler.js';
import { type Placement, placeAnywhere } from '../topology/placement.js';
import { Agenda } from './agenda.js';
import { Network } from './network.js';
import { Predictor } from './predictor.js';
import { StepTracer } from './step-tracer.js';
import { Timeline } from './timeline.js';

/**
 * The time of a simulated job's transfers, and its trace. Where transfers take no time, a trace would have nothing to
 * show, so it is drawn by a clock of its own, which ticks once for each event and has no say in the run.
 */
export class JobClock {
  /** Set if transfers take time. */
  readonly network: Network | undefined;
  private readonly agenda: Agenda;
  private readonly timeline: Timeline | undefined;
  private readonly tracer: StepTracer | undefined;
  private readonly starts = new Map<CallEvent, number>();
  private readonly predictors = new Map<string, Predictor>();

  constructor(
    private readonly placement: Placement,
    private readonly scheduler: Scheduler,
    options: { isTimed: boolean; isTraced: boolean; injector: Injector | undefined },
  ) {
    const { isTimed, isTraced, injector } = options;
    const { hardware, hosts } = isTraced && !isTimed ? placeAnywhere(placement.ranks, 1) : placement;
    const network = new Network(hardware, hosts, isTimed && injector ? { impairmentOf: injector.impairmentOf } : {});
    this.network = isTimed ? network : undefined;
    this.agenda = isTimed ? scheduler.agenda : new Agenda();
    this.tracer = isTraced ? new StepTracer(isTimed ? 'modelled' : 'logical') : undefined;
    this.timeline = isTimed || isTraced ? new Timeline(this.agenda, network, this.tracer) : undefined;
  }

  get isTraced(): boolean {
    return this.tracer !== undefined;
  }

  /** Resolves when the work ends in virtual time. It gives nothing if work takes none. */
  time(work: Work): Promise<void> | undefined {
    const { timeline, scheduler } = this;
    if (!this.network) {
      timeline?.start(work, () => {});
      this.agenda.finish();
      return undefined;
    }
    scheduler.wake();
    return new Promise((resolve) => timeline?.start(work, () => scheduler.add(resolve)));
  }

  cancel(rank: number): void {
    this.timeline?.cancel(rank);
  }

  discard(rank: number, context: number, peers: readonly number[]): void {
    this.timeline?.discard(rank, context, peers);
  }

  readonly costOf = (facts: Facts, choice: Choice): number | undefined => {
    const { hosts } = facts.topology;
    // Communicators that lie alike on their nodes share their costs.
    const key = hosts === this.placement.hosts ? '' : hosts.map((host) => hosts.indexOf(host)).join();
    const predictor = this.predictors.get(key) ?? new Predictor(this.placement.hardware, hosts);
    this.predictors.set(key, predictor);
    return predictor.costOf(facts, choice);
  };

  observe(call: CallEvent): void {
    if (!this.tracer) return;
    if (call.state === 'pending') this.starts.set(call, this.stamp());
    else {
      this.tracer.call(call, this.starts.get(call) ?? 0, this.stamp());
      this.starts.delete(call);
    }
  }

  /** Draws something of a rank's that starts now, and gives what ends it. */
  draw(rank: number, track: string, name: string): (() => Anchor) | undefined {
    const { tracer } = this;
    if (!tracer) return undefined;
    const startUs = this.stamp();
    return () => tracer.slice({ rank, track, category: track, name, startUs, endUs: this.stamp() });
  }

  /** Draws a message that is being sent, and gives what draws its arrival. */
  drawMessage(from: number, to: number, type: string, bytes: number): (() => void) | undefined {
    const origin = this.draw(from, 'messages', `${type} to rank ${to}`)?.();
    if (!origin) return undefined;
    return () =>
      this.tracer?.arrow(origin, this.draw(to, 'messages', `${type} from rank ${from}`)?.() as Anchor, { to, bytes });
  }

  trace(): Trace | undefined {
    return this.tracer?.build();
  }

  private stamp(): number {
    return this.network ? this.agenda.nowUs : ++this.agenda.nowUs;
  }
}
