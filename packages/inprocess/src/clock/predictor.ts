import type { DType, ReduceOp } from '@ccl/core';
import type { Plan } from '@ccl/core/backend';
import { blocksFor, type Choice, elementBytes, type Facts, hasRoot, type Pattern, planFor } from '@ccl/core/internal';
import type { Hardware } from '../topology/topology.js';
import { Agenda } from './agenda.js';
import { Network } from './network.js';
import type { StepTracer } from './step-tracer.js';
import { Timeline } from './timeline.js';

/** Up to this many ranks, every rank's plan is executed. */
const EXACT_RANKS = 64;
/** Ranks that are spread unevenly over nodes cannot be folded, and are not timed in advance beyond this many. */
export const UNEVEN_RANKS = 256;

interface Collective extends Choice {
  readonly pattern: Pattern;
  readonly dtype: DType;
  readonly op: ReduceOp | undefined;
  /** The elements of the whole buffer or, where each rank has a block, of one block. */
  readonly count: number;
  readonly root: number;
}

/** Times collectives that all ranks start together on idle links. */
export class Predictor {
  /** How many ranks each node has, if they are placed in order and all nodes have as many. */
  private readonly period: number | undefined;
  private readonly members: number[];
  private readonly plans = new Map<string, Plan[]>();
  private readonly costs = new Map<string, number>();

  /** `hosts` has each rank's node. */
  constructor(
    private readonly hardware: Hardware,
    private readonly hosts: readonly number[],
    private readonly exactRanks = EXACT_RANKS,
  ) {
    const period = hosts.lastIndexOf(hosts[0]) + 1;
    const isEven =
      hosts.length % period === 0 && hosts.every((host, rank) => (host === hosts[rank - 1]) === (rank % period !== 0));
    this.period = isEven ? period : undefined;
    this.members = [...hosts.keys()];
  }

  /**
   * How many ranks' plans are executed. Without a root, and in all but the tree and a scan, every node does as the first does. Its
   * ranks then stand for all, which takes N steps in place of N².
   */
  executedRanks({ pattern, algorithm }: Pick<Collective, 'pattern' | 'algorithm'>): number {
    const size = this.hosts.length;
    const folds = size > this.exactRanks && algorithm !== 'tree' && pattern !== 'scan' && !hasRoot(pattern);
    return folds ? (this.period ?? size) : size;
  }

  /** When each executed rank's part ends. */
  endsUs(collective: Collective, tracer?: StepTracer, hardware = this.hardware): number[] {
    const { hosts, members } = this;
    const { pattern, dtype, op, count } = collective;
    const plans = this.plansFor(collective);
    const period = plans.length < hosts.length ? plans.length : undefined;
    const agenda = new Agenda();
    const timeline = new Timeline(agenda, new Network(hardware, hosts, { period }), tracer, period);
    const shared = { pattern, blocks: blocksFor(pattern, count, hosts.length), dtype, outputDtype: dtype, op };
    const [contexts, ends] = [members.map(() => 0), plans.map(() => NaN)];
    plans.forEach((plan, rank) => {
      const work = { ...shared, plan, route: { rank, members, contexts }, stream: 0, together: true, fingerprint: 0n };
      timeline.start(work, () => (ends[rank] = agenda.nowUs));
    });
    if (period) timeline.finishFolded();
    else agenda.finish();
    return ends;
  }

  /** For `'auto'`. Launches take as long for every choice, and would hide the differences between small ones. */
  readonly costOf = ({ pattern, bytes, root, dtype = 'u8', op }: Facts, choice: Choice): number | undefined => {
    if ((!this.period || pattern === 'scan') && this.hosts.length > UNEVEN_RANKS) return undefined;
    const key = `${pattern} ${bytes} ${dtype} ${op} ${root} ${choice.algorithm} ${choice.divide}`;
    const collective = { ...choice, pattern, root, dtype, op, count: bytes / elementBytes(dtype) };
    const cost = this.costs.get(key) ?? latest(this.endsUs(collective, undefined, { ...this.hardware, launchUs: 0 }));
    this.costs.set(key, cost);
    return cost;
  };

  private plansFor(collective: Collective): Plan[] {
    const { pattern, algorithm, divide, root, runLength } = collective;
    const key = `${pattern} ${algorithm} ${divide} ${root}`;
    const position = { size: this.hosts.length, root, divide, runLength };
    const plans =
      this.plans.get(key) ??
      Array.from({ length: this.executedRanks(collective) }, (_, rank) =>
        planFor(pattern, algorithm, { ...position, rank }),
      );
    this.plans.set(key, plans);
    return plans;
  }
}

export const latest = (times: readonly number[]): number => times.reduce((most, time) => Math.max(most, time));
