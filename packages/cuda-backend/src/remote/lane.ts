import { LEAST_QUEUE_DEPTH } from '@ccl/core/backend';
import { cached, deferred, elementBytes, Fifo, type Instruction, type Port } from '@ccl/core/internal';
import { Pass, type Step } from './pass.js';
import { type Bench, Inbox, Outbox } from './queues.js';
import type { Run } from './run.js';

const isQueue = ({ kind }: Port) => kind === 'queue';

/** Whether steps may be taken all at once, and in pieces of any size, without their order mattering to anyone. */
function areIndependent(steps: readonly Instruction[]): boolean {
  const [from, to] = [steps.flatMap((step) => step.from), steps.flatMap((step) => step.to)];
  const queues = [...from, ...to].filter(isQueue).map(({ peer, queue }) => `${peer} ${queue}`);
  return (
    steps.length === 1 ||
    (new Set(queues).size === queues.length &&
      !(from.some(isQueue) && to.some(isQueue)) &&
      from.every(({ kind }) => kind === 'input' || kind === 'queue') &&
      to.every(({ kind }) => kind !== 'scratch'))
  );
}

const independence = new WeakMap<readonly Instruction[], boolean>();

/**
 * Puts one lane of a run on its track. Independent steps go together, and in one pass if every block can be read where
 * it lies. Any others go tile by tile, as the plan has them.
 */
export class Lane {
  private readonly steps: Step[];
  private readonly outboxes = new Map<string, Outbox>();
  /** The passes that the host has yet to see to the end. */
  private readonly unfinished = new Fifo<Promise<void>>();
  private readonly goesTogether: boolean;
  private tilesDone = 0;
  private advanced = deferred();
  private readonly vouched = deferred();

  constructor(
    private readonly run: Run,
    private readonly bench: Bench,
    instructions: readonly Instruction[],
    private readonly tiles: number,
    private readonly followed: Lane | undefined,
  ) {
    this.goesTogether = independence.get(instructions) ?? areIndependent(instructions);
    independence.set(instructions, this.goesTogether);
    const inboxes = new Map<string, Inbox>();
    const endOf = <T>(ends: Map<string, T>, port: Port, make: () => T) =>
      isQueue(port) ? cached(ends, `${port.peer} ${port.queue}`, make, Infinity) : undefined;
    this.steps = instructions.map((instruction) => {
      const { from, to, length, computes } = instruction;
      const outboxes = to.map((port) => endOf(this.outboxes, port, () => new Outbox(run.lineOf(port, 'to'), bench)));
      return {
        from,
        to,
        length,
        computes,
        gives: to[0],
        inboxes: from.map((port) => endOf(inboxes, port, () => new Inbox(run.lineOf(port, 'from'), bench))),
        outboxes,
        lent: length > 0 && outboxes.some((outbox) => outbox?.line.link === 'ipc') ? run.lend(instruction) : undefined,
        unvouched: { from: new Set(), to: new Set() },
      };
    });
  }

  async enqueue(): Promise<void> {
    const { followed, bench } = this;
    for (let tile = 0; tile < this.tiles; this.advanceTo(tile)) {
      while (followed && followed.tilesDone <= tile) await followed.advanced.promise;
      const most = (followed?.tilesDone ?? Infinity) - tile;
      if (followed) bench.track.follow(followed.bench.track);
      const steps = this.steps.filter(({ length }) => tile === 0 || tile * this.run.tileLength < length);
      if (this.goesTogether) tile += await this.pass(steps, tile, most);
      else {
        for (const step of steps) await this.pass([step], tile, 1);
        tile++;
      }
    }
    this.advanceTo(Infinity);
  }

  /** Makes the track wait for the readers of all that it has offered. */
  async reclaim(): Promise<void> {
    await Promise.all([...this.outboxes.values()].map((outbox) => outbox.reclaim(0)));
  }

  /** Goes through the steps once more. Each vouches for what it wrote, once all that it read has been vouched for. */
  async vouch(): Promise<void> {
    await this.followed?.vouched.promise;
    for (const { unvouched } of this.steps) {
      if (unvouched.from.size > 0) await Promise.all([...unvouched.from].map((inbox) => inbox.awaitVouch()));
      for (const outbox of unvouched.to) outbox.vouch();
    }
    this.vouched.resolve();
  }

  private advanceTo(tile: number): void {
    this.tilesDone = tile;
    this.advanced.resolve();
    this.advanced = deferred();
  }

  /** Gives how many tiles it has taken at once. */
  private async pass(steps: readonly Step[], tile: number, most: number): Promise<number> {
    const { tileLength } = this.run;
    const start = tile * tileLength;
    const waits = steps.flatMap(({ from, length, inboxes, outboxes }) => [
      ...inboxes.map((inbox, index) => {
        const width = elementBytes(from[index].dtype);
        return inbox?.fill((length - start) * width, tileLength * width);
      }),
      ...outboxes.map((outbox) => outbox?.reclaim()),
    ]);
    await Promise.all([...waits, this.unfinished.length >= LEAST_QUEUE_DEPTH && this.unfinished.shift()]);
    const tiles = Math.min(most, ...steps.map((step) => this.reachOf(step, start)));
    const { finished, delivers } = new Pass(this.run, this.bench, steps, start, tiles * tileLength);
    if (delivers) await finished;
    else if (finished) this.unfinished.push(finished);
    return tiles;
  }

  /** How many tiles a step could take now. Whatever has to be staged goes one tile at a time. */
  private reachOf({ from, to, length, inboxes, outboxes, lent }: Step, start: number): number {
    const { tileLength } = this.run;
    const isStaged =
      outboxes.some((outbox) => outbox && !(lent && outbox.line.link === 'ipc')) ||
      [...from, ...to].some((port) => !isQueue(port) && !this.run.isInReach(port));
    const offered = inboxes.map((inbox, index) => (inbox?.piece?.bytes ?? Infinity) / elementBytes(from[index].dtype));
    const least = Math.min(isStaged ? tileLength : Infinity, ...offered);
    return least >= length - start ? Infinity : least / tileLength;
  }
}
