import {
  type Block,
  type Form,
  type Lane,
  LEAST_QUEUE_DEPTH,
  type Operand,
  type PeerOperand,
  type Plan,
  type Step,
} from '@ccl/core/backend';
import { CHANNELS, formOf } from '@ccl/core/internal';
import { type Cell, type Clock, learn, PlanError } from './memory.js';
import { finished, pairwise } from './specification.js';

interface Buffers {
  readonly input: readonly Cell[];
  readonly output: readonly Cell[];
}

/** A value of undefined is an empty tile. */
interface Held {
  readonly value: string | undefined;
  readonly holds: Form;
}

interface Queue {
  readonly tiles: (Held & { readonly clock: Clock })[];
  /** Tiles that were read but whose slots wait for their replies to be read. */
  lent: number;
  reader?: Thread;
  writer?: Thread;
}

interface Thread {
  readonly id: number;
  readonly rank: number;
  readonly name: string;
  readonly lane: Lane;
  readonly follows: Thread | undefined;
  readonly tiles: number;
  readonly clock: Clock;
  /** Its clock at the end of each tile so far. */
  readonly ends: Clock[];
  scratch: Map<number, Held>;
  step: number;
}

function demand(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new PlanError(otherwise);
}

/** Runs all ranks' plans on symbols, with tiles of one element and the shallowest queues that a link may have. */
export class Machine {
  private readonly threads: Thread[] = [];
  private readonly queues = new Map<number, Queue>();

  constructor(
    private readonly plans: readonly Plan[],
    private readonly blocks: readonly Block[],
    private readonly buffers: readonly Buffers[],
    private readonly rules: { readonly reduces: boolean; readonly useReplies: boolean },
  ) {
    const lanes = plans.reduce((sum, plan) => sum + plan.lanes.length, 0);
    plans.forEach((plan, rank) => {
      const first = this.threads.length;
      plan.lanes.forEach((lane, index) => {
        const name = `rank ${rank}, lane ${index}`;
        demand((lane.follows ?? -1) < index, `${name} must follow an earlier lane`);
        const follows = lane.follows === undefined ? undefined : this.threads[first + lane.follows];
        const tiles = Math.max(0, ...lane.steps.map(({ block }) => Math.max(blocks[block].length, 1)));
        const state = { clock: new Uint32Array(lanes), ends: [], scratch: new Map(), step: 0 };
        this.threads.push({ id: first + index, rank, name, lane, follows, tiles, ...state });
      });
    });
  }

  run(): void {
    for (let moved = true; moved; ) {
      moved = false;
      for (const thread of this.threads) while (this.advance(thread)) moved = true;
    }
    const stuck = this.threads.filter(({ ends, tiles }) => ends.length < tiles);
    demand(stuck.length === 0, `deadlock: ${stuck.map(({ name, step }) => `${name}, step ${step}`).join('; ')}`);
    for (const { tiles, writer } of this.queues.values())
      demand(tiles.length === 0, `${writer?.name} sends a tile that is never read`);
  }

  /** Whether `rank` cannot have finished before `other` started. */
  hasHeard(rank: number, other: number): boolean {
    const of = (owner: number) => this.threads.filter((thread) => thread.rank === owner);
    return rank === other || of(rank).some(({ clock }) => of(other).some(({ id }) => clock[id] > 0));
  }

  private advance(thread: Thread): boolean {
    const { lane, follows, ends, clock } = thread;
    const tile = ends.length;
    if (tile >= thread.tiles) return false;
    if (follows && follows.tiles > 0 && thread.step === 0) {
      const end = follows.ends[Math.min(tile, follows.tiles - 1)];
      if (!end) return false;
      learn(clock, end);
    }
    const step = lane.steps[thread.step];
    try {
      if ((tile === 0 || tile < this.blocks[step.block].length) && !this.execute(thread, step, tile)) return false;
    } catch (error) {
      throw error instanceof PlanError ? new PlanError(`${thread.name}, step ${thread.step}: ${error.message}`) : error;
    }
    if (++thread.step === lane.steps.length) {
      ends.push(clock.slice());
      [thread.step, thread.scratch] = [0, new Map()];
    }
    return true;
  }

  private execute(thread: Thread, step: Step, tile: number): boolean {
    const [reads, writes] = [step.from.filter(isPeer), step.to.filter(isPeer)];
    if (reads.some((operand) => this.queueOf(thread, operand, 'reader').tiles.length === 0)) return false;
    if (writes.some((operand) => this.isFull(thread, operand))) return false;
    for (const operand of reads) learn(thread.clock, this.queueOf(thread, operand, 'reader').tiles[0].clock);
    thread.clock[thread.id]++;

    const isEmpty = this.blocks[step.block].length === 0;
    const sources = step.from.map((operand) => this.read(thread, operand, step, tile));
    demand(
      sources.every(({ value }) => (value === undefined) === isEmpty),
      'it reads a tile of another length',
    );
    const value = isEmpty ? undefined : this.evaluate(sources, step);
    const clock = writes.length > 0 ? thread.clock.slice() : thread.clock;
    for (const operand of step.to) {
      if ('scratch' in operand) thread.scratch.set(operand.scratch, { value, holds: operand.holds });
      else if ('peer' in operand) this.send(thread, operand, reads, { value, holds: operand.holds, clock });
      else {
        demand(operand.buffer === 'output', 'it writes the input');
        const cell = this.cellOf(thread, operand, step, tile);
        // Executors skip a copy of a block onto itself.
        const [source] = step.from;
        const isSame = step.from.length === 1 && 'buffer' in source && this.cellOf(thread, source, step, tile) === cell;
        if (value !== undefined && !(isSame && cell?.value === value))
          cell?.write({ lane: thread.id, clock: thread.clock }, value);
      }
    }
    return true;
  }

  private evaluate(sources: Held[], { to }: Step): string {
    demand(sources.length > 0 && to.length > 0, 'it lacks a source or a target');
    const terms = sources.map(({ value }) => value as string);
    if (!this.rules.reduces) {
      demand(sources.length === 1, 'it combines values in a call that only moves them');
      return terms[0];
    }
    const [gives, ...others] = to.map(formOf);
    demand(
      others.every((form) => form === gives),
      'its targets hold different forms',
    );
    if (sources.length === 1 && sources[0].holds === gives) return terms[0];
    demand(gives !== 'input', "it rounds a partial result to the input's type");
    demand(
      sources.every(({ holds }) => holds !== 'result'),
      'it combines a result that is already finished',
    );
    return gives === 'result' ? finished(pairwise(terms)) : pairwise(terms);
  }

  private read(thread: Thread, operand: Operand, step: Step, tile: number): Held {
    if ('buffer' in operand) {
      const value = this.cellOf(thread, operand, step, tile)?.read({ lane: thread.id, clock: thread.clock });
      return { value, holds: formOf(operand) };
    }
    const held =
      'scratch' in operand
        ? thread.scratch.get(operand.scratch)
        : this.queueOf(thread, operand, 'reader').tiles.shift();
    demand(held, 'it reads scratch space that is unwritten');
    const isAlike = held.holds === operand.holds || !this.rules.reduces || held.value === undefined;
    demand(isAlike, `it reads ${held.holds} values as ${operand.holds} ones`);
    if ('peer' in operand && operand.replyTo !== undefined) {
      const requests = this.queue(thread.rank, operand.peer, operand.replyTo);
      demand(requests.lent-- > 0, 'it reads a reply that was not sent as one');
    }
    return held;
  }

  private send(thread: Thread, operand: PeerOperand, reads: PeerOperand[], tile: Queue['tiles'][number]): void {
    this.queueOf(thread, operand, 'writer').tiles.push(tile);
    const { peer, replyTo } = operand;
    if (replyTo === undefined) return;
    demand(
      reads.some((read) => read.peer === peer && read.channel === replyTo),
      'it replies to a tile that it does not read',
    );
    this.queue(peer, thread.rank, replyTo).lent++;
  }

  private isFull(thread: Thread, operand: PeerOperand): boolean {
    const { tiles, lent } = this.queueOf(thread, operand, 'writer');
    if (!this.rules.useReplies) return tiles.length >= LEAST_QUEUE_DEPTH;
    return operand.replyTo === undefined && tiles.length + lent >= LEAST_QUEUE_DEPTH;
  }

  private cellOf(
    { rank }: Thread,
    operand: Extract<Operand, { block: number }>,
    step: Step,
    tile: number,
  ): Cell | undefined {
    const { offset, length } = this.blocks[operand.block];
    demand(length === this.blocks[step.block].length, 'its blocks differ in length');
    if (length === 0) return undefined;
    const cell = this.buffers[rank][operand.buffer][offset + tile];
    demand(cell, `it reaches outside the ${operand.buffer}`);
    return cell;
  }

  private queueOf(thread: Thread, { peer, channel }: PeerOperand, role: 'reader' | 'writer'): Queue {
    demand(
      this.plans[peer] && peer !== thread.rank && channel < CHANNELS - 1,
      'it names a peer or channel that does not exist',
    );
    const queue = role === 'reader' ? this.queue(peer, thread.rank, channel) : this.queue(thread.rank, peer, channel);
    queue[role] ??= thread;
    demand(queue[role] === thread, `a queue has two lanes as its ${role}`);
    return queue;
  }

  private queue(from: number, to: number, channel: number): Queue {
    const key = (from * this.plans.length + to) * CHANNELS + channel;
    const queue = this.queues.get(key) ?? { tiles: [], lent: 0 };
    this.queues.set(key, queue);
    return queue;
  }
}

const isPeer = (operand: Operand) => 'peer' in operand;
