import type { Impairment } from '../clock/network.js';
import type { Scheduler } from '../scheduler.js';
import type { Fault } from './fault.js';

/** As over TCP, ranks that have been cut off from each other for this long give each other up. */
const KEEP_ALIVE_MS = 20_000;

/** What faults do to the cluster. */
interface Victims {
  crash(rank: number, message: string, returnsAfter: number | undefined): void;
  /** Tells `rank` that `peer` cannot be reached. */
  giveUp(rank: number, peer: number): void;
  /** Has every rank look at its links again. */
  wakeAll(): void;
}

type Active<K extends Fault['kind']> = Extract<Fault, { kind: K }>;

const triggerOf = (fault: Fault) => ('rank' in fault ? fault.rank : fault.ranks[0]);

function separates({ kind, ranks }: Active<'cut' | 'partition' | 'slowLink'>, a: number, b: number): boolean {
  return kind === 'partition' ? ranks.includes(a) !== ranks.includes(b) : ranks.includes(a) && ranks.includes(b);
}

/** Brings faults about when their moments come, and holds back what they stop. */
export class Injector {
  private readonly calls: number[];
  /** The faults yet to strike. Once a fault's call has been issued, it has the moves that are left before it. */
  private readonly waiting: Map<Fault, number | undefined>;
  private readonly active = new Set<Fault>();
  private readonly held: (() => void)[] = [];

  constructor(
    faults: readonly Fault[],
    private readonly size: number,
    private readonly scheduler: Scheduler,
    private readonly victims: Victims,
  ) {
    this.calls = new Array(size).fill(0);
    this.waiting = new Map(faults.map((fault) => [fault, undefined]));
  }

  /** Whether a standstill may be a fault's doing. */
  get isBlocking(): boolean {
    return [...this.active].some(({ kind }) => kind === 'stall' || kind === 'cut' || kind === 'partition');
  }

  onCall(rank: number): void {
    const call = this.calls[rank]++;
    for (const fault of this.waiting.keys()) {
      if (triggerOf(fault) !== rank || (fault.call ?? 0) !== call) continue;
      if (fault.step) this.waiting.set(fault, fault.step);
      else this.strike(fault);
    }
    for (const { delayMs } of this.of('slow', rank)) if (delayMs) this.strike({ kind: 'stall', rank, ms: delayMs });
  }

  /** Called before each move. */
  onMove(rank: number): void {
    for (const [fault, moves] of this.waiting) {
      if (moves === undefined || triggerOf(fault) !== rank) continue;
      if (moves === 0) this.strike(fault);
      else this.waiting.set(fault, moves - 1);
    }
  }

  isStalled(rank: number): boolean {
    return this.of('stall', rank).length > 0;
  }

  isCut(a: number, b: number): boolean {
    for (const fault of this.active)
      if ((fault.kind === 'cut' || fault.kind === 'partition') && separates(fault, a, b)) return true;
    return false;
  }

  /** If the rank is stalled, keeps a task of it until something changes, and says so. */
  holdsUp(rank: number, task: () => void): boolean {
    return this.isStalled(rank) && this.held.push(task) > 0;
  }

  /** The same, for what is arriving from another rank. */
  holdsBack(from: number, to: number, task: () => void): boolean {
    return (this.isStalled(to) || this.isCut(from, to)) && this.held.push(task) > 0;
  }

  computeFactorOf(rank: number): number {
    return this.of('slow', rank).reduce((product, { factor = 1 }) => product * factor, 1);
  }

  readonly impairmentOf = (from: number, to: number): Impairment => {
    let [factor, delayUs] = [1, 0];
    for (const fault of this.active) {
      if (fault.kind !== 'slowLink' || !separates(fault, from, to)) continue;
      factor *= fault.factor ?? 1;
      delayUs += 1000 * (fault.delayMs ?? 0);
    }
    return { factor, delayUs };
  };

  /** Lets the stalled ranks go on, or only one of them. */
  thaw(rank?: number): void {
    for (const fault of this.active) if (fault.kind === 'stall' && fault.rank === (rank ?? fault.rank)) this.end(fault);
  }

  private of<K extends 'stall' | 'slow'>(kind: K, rank: number): Active<K>[] {
    return [...this.active].filter((fault): fault is Active<K> => fault.kind === kind && triggerOf(fault) === rank);
  }

  private strike(fault: Fault): void {
    this.waiting.delete(fault);
    if (fault.kind === 'crash') {
      const step = fault.step ? `, step ${fault.step}` : '';
      this.victims.crash(
        fault.rank,
        `rank ${fault.rank} crashed, by the fault at its call ${fault.call ?? 0}${step}`,
        fault.returnsAfter,
      );
      return;
    }
    const { scheduler } = this;
    const ms = ('ms' in fault ? fault.ms : undefined) ?? Infinity;
    this.active.add(fault);
    if (ms < Infinity) scheduler.addAt(scheduler.agenda.nowUs + 1000 * ms, () => this.end(fault));
    if ((fault.kind === 'cut' || fault.kind === 'partition') && ms > KEEP_ALIVE_MS) {
      scheduler.timers.add(KEEP_ALIVE_MS, () => this.giveUpAcross(fault));
    }
  }

  private giveUpAcross(fault: Active<'cut' | 'partition'>): void {
    for (let rank = 0; rank < this.size; rank++) {
      for (let peer = 0; peer < this.size; peer++)
        if (rank !== peer && separates(fault, rank, peer)) this.victims.giveUp(rank, peer);
    }
  }

  private end(fault: Fault): void {
    this.active.delete(fault);
    for (const task of this.held.splice(0)) this.scheduler.add(task);
    this.victims.wakeAll();
  }
}
