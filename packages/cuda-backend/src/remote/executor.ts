import type { Communicator } from '@ccl/core';
import type { Bound, Fault, Orderings, Work } from '@ccl/core/backend';
import { cached, deferred, lower, type Port, type Program, vacated } from '@ccl/core/internal';
import { settlesEarly, streamsOf } from '../gpu/ordering.js';
import { checkMemory } from '../step.js';
import { overwrittenIn } from './lending.js';
import { type Line, MESSAGES } from './queues.js';
import { lineKey, type Network, type Order, Run } from './run.js';
import { reportOf } from './stopped.js';
import { type Turn, Turns } from './turns.js';

const TAGS_PER_LINE = Object.keys(MESSAGES).length;
/** A queue's tags come round again after this many runs, which keeps them safe integers. */
const LINES_PER_QUEUE = 2 ** 36;

function queuesOf({ lanes }: Program): Map<string, Port> {
  const steps = lanes.flatMap((lane) => lane.steps);
  const on = (side: 'from' | 'to') =>
    steps.flatMap((step) =>
      step[side].filter(({ kind }) => kind === 'queue').map((port) => [lineKey(port, side), port] as const),
    );
  return new Map([...on('from'), ...on('to')]);
}

/** Executes one process's plans on its GPU, for one communicator that `open` or `shrink` has made and all below it. */
export class RemoteExecutor {
  /** By core's stream. */
  private readonly turns = new Map<number, Turns>();
  /** For each end of a queue, how many runs have used it. Both ends count alike, which gives each run its own tags. */
  private readonly uses = new Map<string, number>();
  /** Those that have not ended, as those that fail never do. */
  private readonly runs = new Set<Run>();
  /** Those of them whose calls have resolved, with their turns. */
  private readonly detached = new Map<Run, Turn>();
  private isHalted = false;

  /** `host` has the same members, and carries the queues' notes. */
  constructor(
    private readonly network: Network,
    readonly host: Communicator,
  ) {}

  bind(work: Work): Bound {
    const program = lower(work, this.network.tileBytes);
    const queues = queuesOf(program);
    return (input, output) => {
      for (const memory of [input, output]) checkMemory(memory, [this.network.gpu]);
      const task = { work, program, input, output };
      const overwritten = overwrittenIn(task);
      return (call, orderings) => {
        const lines = new Map([...queues].map(([key, port]) => [key, this.nextLine(key, port)]));
        return this.start({ task, overwritten, call: call >>> 0, orderings: streamsOf(orderings), lines }, orderings);
      };
    };
  }

  /** Resolves once no kernel can touch a buffer any more. */
  async halt(): Promise<void> {
    this.isHalted = true;
    await Promise.all([...this.runs].map(({ flight }) => flight.cancel()));
  }

  /** Ends a mirror of the host link. Until every member has left it, one may still read what a failed run offered. */
  async retire(): Promise<void> {
    await Promise.allSettled([this.halt(), this.host.close(), vacated(this.host)]);
    for (const run of this.runs) run.release();
  }

  private nextLine(key: string, { peer, queue }: Port): Line {
    const use = this.uses.get(key) ?? 0;
    this.uses.set(key, (use + 1) % LINES_PER_QUEUE);
    const tag = (queue * LINES_PER_QUEUE + use) * TAGS_PER_LINE;
    return { peer, member: this.host.worldRanks.indexOf(peer), link: this.network.links[peer], tag };
  }

  private start(order: Order, orderings: Orderings | undefined): Promise<Fault | undefined> {
    const turns = cached(this.turns, order.task.work.stream, () => new Turns(), Infinity);
    const turn = turns.take(order.task, order.orderings[0]?.stream);
    const [outcome, early] = [deferred<Fault | undefined>(), deferred<undefined>()];
    const detach = (run: Run) => {
      run.flight.detach(order.orderings, outcome.promise);
      this.detached.set(run, turn);
      early.resolve(undefined);
    };
    this.carryOut(order, turn, settlesEarly(orderings) ? detach : undefined).then(
      (isDone) => isDone && outcome.resolve(undefined),
      (error) => {
        const fault = this.isHalted ? undefined : reportOf(error);
        this.halt();
        if (fault) outcome.resolve(fault);
      },
    );
    return Promise.race([outcome.promise, early.promise]);
  }

  private async carryOut(order: Order, turn: Turn, onEnqueued: ((run: Run) => void) | undefined): Promise<boolean> {
    if (turn.blockers.length > 0) await Promise.all(turn.blockers);
    if (this.isHalted) return false;
    // What an earlier call has made may reach this one through a buffer or through the caller's own kernels.
    const earlier = [...this.detached];
    const run = new Run(this.network, this.host, order);
    run.isProvisional = earlier.length > 0;
    this.runs.add(run);
    await run.enqueue();
    const landed = run.flight.end();
    onEnqueued?.(run);
    turn.enqueued.resolve();
    await landed;
    await Promise.all(earlier.map(([{ flight }, { ended }]) => flight.hasRun() && ended.promise));
    await run.vouch();
    this.runs.delete(run);
    this.detached.delete(run);
    run.release();
    turn.ended.resolve();
    return true;
  }
}
