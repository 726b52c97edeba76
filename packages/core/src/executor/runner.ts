import type { Compiled, Shape } from '../backend/endpoint.js';
import { onHost } from '../data/memory.js';
import { Fifo } from '../fifo.js';
import type { Fault, Routine } from '../plan/work.js';
import type { Kernels } from './kernels.js';
import type { Queues } from './queues.js';
import { Run } from './run.js';
import { Script } from './script.js';

interface Job {
  readonly run: Run;
  readonly settle: (fault: Fault | undefined) => void;
}

/** Advances a run that has just started and that nothing is ahead of, for as long as it sees fit. */
export type Inline = (run: Pick<Run, 'advance' | 'done' | 'fault'>, shape: Shape) => void;

/** Executes plans on host memory, over any queues and with any kernels. Its owner decides when, by calling `advance`. */
export class Runner {
  /** How many jobs have ended, which tells an owner that one just has. */
  settled = 0;
  private readonly streams = new Map<number, Fifo<Job>>();
  private halted = false;

  /** `wake` is called when work is started and does not finish at once. */
  constructor(
    private readonly queues: Queues,
    private readonly kernels: Kernels,
    private readonly wake: () => void,
  ) {}

  /** Whether no work is waiting. */
  get isIdle(): boolean {
    return this.streams.size === 0;
  }

  compile(routine: Routine, inline?: Inline): Compiled {
    const script = new Script(routine, this.queues, this.kernels);
    const { stream } = routine;
    return (shape) => {
      const typed = script.typedFor(shape);
      return (input, output) => {
        onHost(input.memory);
        onHost(output.memory);
        return (call) => {
          const run = new Run(typed, shape, call, input, output);
          if (inline && !this.halted && (this.isIdle || !this.streams.has(stream))) {
            inline(run, shape);
            if (run.done && !run.fault) return undefined;
          }
          return this.enqueue(run, stream);
        };
      };
    };
  }

  /** Moves the first call of each stream a step forward. Returns false once nothing can move until a queue changes. */
  advance(): boolean {
    if (this.isIdle) return false;
    let moved = false;
    for (const [stream, jobs] of this.streams) {
      if (this.halted) return false;
      const { run, settle } = jobs.first as Job;
      moved = run.advance() || moved;
      if (!run.fault && !run.done) continue;
      this.halted = run.fault !== undefined;
      jobs.shift();
      if (jobs.length === 0) this.streams.delete(stream);
      this.settled++;
      settle(run.fault);
      moved = true;
    }
    return moved;
  }

  /** Drops all work. More may be started afterwards. */
  cancel(): void {
    this.streams.clear();
    this.halted = false;
  }

  private enqueue(run: Run, stream: number): Promise<Fault | undefined> {
    return new Promise((settle) => {
      const jobs = this.streams.get(stream) ?? new Fifo();
      jobs.push({ run, settle });
      this.streams.set(stream, jobs);
      this.wake();
    });
  }
}
