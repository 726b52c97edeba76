import { onHost } from '../data/memory.js';
import { Fifo } from '../fifo.js';
import { lower } from '../plan/lower.js';
import type { Bound, Fault, Work } from '../plan/work.js';
import type { Links } from './links.js';
import { Run } from './run.js';

interface Job {
  readonly run: Run;
  readonly settle: (fault: Fault | undefined) => void;
}

/** Executes plans on host memory, over any links. Its owner decides when, by calling `advance`. */
export class Executor {
  private readonly streams = new Map<number, Fifo<Job>>();
  private halted = false;

  /** `wake` is called when work is started, and must lead to `advance` being called later. */
  constructor(
    private readonly links: Links,
    private readonly wake: () => void,
  ) {}

  /** What `Endpoint.bind` gives. Where `isInline` says so, a start goes as far as it can before it returns. */
  bind(work: Work, isInline?: () => boolean): Bound {
    const program = lower(work, this.links.tileBytes);
    return (input, output) => {
      const arrays = [onHost(input), onHost(output)] as const;
      return (call) => {
        const run = new Run(this.links, work, program, call, ...arrays);
        if (!this.halted && !this.streams.has(work.stream) && isInline?.()) {
          while (run.advance());
          if (run.done) return undefined;
        }
        return new Promise((settle) => {
          const jobs = this.streams.get(work.stream) ?? new Fifo();
          jobs.push({ run, settle });
          this.streams.set(work.stream, jobs);
          this.wake();
        });
      };
    };
  }

  /** Moves the first call of each stream a step forward. Returns false once nothing can move until a link changes. */
  advance(): boolean {
    let moved = false;
    for (const [stream, jobs] of this.streams) {
      if (this.halted) return false;
      const { run, settle } = jobs.first as Job;
      moved = run.advance() || moved;
      if (!run.fault && !run.done) continue;
      this.halted = run.fault !== undefined;
      jobs.shift();
      if (jobs.length === 0) this.streams.delete(stream);
      settle(run.fault);
      moved = true;
    }
    return moved;
  }

  /** Drops all work, whose buffers are then free. More may be started afterwards. */
  cancel(): void {
    this.streams.clear();
    this.halted = false;
  }
}
