import type { CallEvent } from '../backend/call-event.js';
import type { Endpoint } from '../backend/endpoint.js';
import { onExit, variable } from '../runtime.js';
import { TraceBuilder, writeTrace } from './trace.js';

/** Where a process writes its trace if other processes have ranks of the same job. */
export const rankTracePath = (path: string, rank: number): string => `${path.replace(/\.json$/i, '')}.rank${rank}.json`;

const microseconds = (ms: number) => 1000 * (performance.timeOrigin + ms);

/** The calls of all the ranks in this process, in real time, for `CCL_TRACE`. */
export class CallTrace {
  private static readonly byPath = new Map<string, CallTrace>();
  private readonly builder = new TraceBuilder('measured');
  private readonly pending = new Set<CallEvent>();
  private readonly ranks = new Set<number>();
  private size = 0;
  private open = 0;

  private constructor(private readonly path: string) {
    onExit(() => {
      for (const call of this.pending) this.record(call);
      if (this.open > 0) this.write();
    });
  }

  /** Adds a rank to the trace that `CCL_TRACE` asks for, if any. */
  static join({ rank, size }: Pick<Endpoint, 'rank' | 'size'>): CallTrace | undefined {
    const path = variable('CCL_TRACE');
    if (!path) return undefined;
    const trace = CallTrace.byPath.get(path) ?? new CallTrace(path);
    CallTrace.byPath.set(path, trace);
    trace.ranks.add(rank);
    trace.size = Math.max(trace.size, size);
    trace.open++;
    return trace;
  }

  observe(call: CallEvent): void {
    if (this.pending.delete(call)) this.record(call);
    else this.pending.add(call);
  }

  leave(): void {
    if (--this.open === 0) this.write();
  }

  private record(call: CallEvent): void {
    this.builder.call(call, microseconds(call.startMs), microseconds(performance.now()));
  }

  private write(): void {
    const { path, ranks } = this;
    writeTrace(ranks.size === this.size ? path : rankTracePath(path, Math.min(...ranks)), this.builder.build());
  }
}
