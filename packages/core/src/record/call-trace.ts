import type { CallEvent } from '../backend/call-event.js';
import { type Endpoint, worldRankOf } from '../backend/endpoint.js';
import { ranksText } from '../errors.js';
import { files } from '../files.js';
import { range } from '../plan/build.js';
import { inBackground, onEnding, variable } from '../runtime.js';
import { argsOf, TraceBuilder, type TraceEvent, unwritable } from './trace.js';
import { rankTracePath, readTraceFile, TraceFile } from './trace-file.js';
import { TraceSummary } from './trace-summary.js';

/** The file shows this many of the pending calls, with lengths that are at most this old. */
const [PENDING_SHOWN, REFRESH_MS] = [16, 250];

const microseconds = (ms: number) => 1000 * (performance.timeOrigin + ms);

const membersTexts = new WeakMap<readonly number[], string>();

/** What the summary needs to know: who takes part in a collective, and the start-up rank that another call waits for. */
function partiesOf({ number, worldRanks, text }: CallEvent): TraceEvent['args'] {
  if (number === undefined) {
    const from = /^(?:(?:recv\w*|probe)\(.*?from |wait\()(\d+)/.exec(text)?.[1];
    return { from: from && worldRanks[Number(from)] };
  }
  if (!membersTexts.has(worldRanks)) membersTexts.set(worldRanks, ranksText(worldRanks));
  return { members: membersTexts.get(worldRanks) };
}

/** The calls of all the ranks in this process, in real time, for `CCL_TRACE`. */
export class CallTrace {
  private static readonly byPath = new Map<string, CallTrace>();
  private readonly builder = new TraceBuilder('measured');
  private readonly pending = new Set<CallEvent>();
  private readonly ranks = new Set<number>();
  private size = 0;
  private open = 0;
  /** Whether a launcher joins the processes' files, and sums them up. */
  private isJoined = false;
  /** It is opened once all the ranks of this process have come, which they do together. */
  private file: { readonly path: string; readonly writer: TraceFile } | undefined;
  private failure: unknown;
  private willWrite = false;
  private stopRefreshing: (() => void) | undefined;

  private constructor(private readonly path: string) {
    onEnding('exit', () => {
      for (const call of this.pending) this.record(call);
      this.pending.clear();
      this.write(true);
      if (this.open > 0 && this.isWhole) this.summarise();
    });
  }

  /** Adds a rank to the trace that `CCL_TRACE` asks for, if any. */
  static join(endpoint: Pick<Endpoint, 'rank' | 'size' | 'station' | 'worldRanks'>): CallTrace | undefined {
    const path = variable('CCL_TRACE');
    if (!path) return undefined;
    const [{ size, station }, rank] = [endpoint, worldRankOf(endpoint, endpoint.rank)];
    const trace = CallTrace.byPath.get(path) ?? new CallTrace(path);
    CallTrace.byPath.set(path, trace);
    trace.ranks.add(rank);
    trace.size = Math.max(trace.size, size);
    trace.isJoined ||= station?.isWatched === true;
    trace.open++;
    trace.builder.name(rank);
    trace.writeSoon();
    return trace;
  }

  private get isWhole(): boolean {
    return this.ranks.size === this.size;
  }

  observe(call: CallEvent): void {
    if (this.pending.delete(call)) {
      this.record(call);
      this.write();
    } else {
      this.pending.add(call);
      this.writeSoon();
    }
  }

  /** One rank of a job `speaks` for it. It throws if the file could not be written. */
  leave(speaks: boolean): void {
    if (--this.open > 0) return;
    this.write();
    if (this.failure) throw unwritable(this.file?.path ?? this.path, this.failure);
    if (this.isWhole || (speaks && !this.isJoined)) this.summarise();
  }

  private record(call: CallEvent): void {
    this.builder.call(call, microseconds(call.startMs), microseconds(performance.now()), partiesOf(call));
  }

  /** A call that ends as it is issued needs only one write. */
  private writeSoon(): void {
    if (this.willWrite) return;
    this.willWrite = true;
    queueMicrotask(() => {
      this.willWrite = false;
      if (this.pending.size > 0 || !this.file) this.write();
    });
  }

  private write(isLast = false): void {
    const { builder, ranks, pending } = this;
    const [lasting, passing, nowMs] = [builder.take(), [] as TraceEvent[], performance.now()];
    for (const call of pending) {
      const [ts, dur, args] = [
        microseconds(call.startMs),
        1000 * (nowMs - call.startMs),
        { ...argsOf(call), ...partiesOf(call) },
      ];
      if (
        passing.push({ ph: 'X', name: call.text, cat: 'call', pid: call.worldRank, tid: 0, ts, dur, args }) ===
        PENDING_SHOWN
      )
        break;
    }
    if (this.failure) return;
    try {
      const path = this.isWhole ? this.path : rankTracePath(this.path, Math.min(...ranks));
      this.file ??= { path, writer: new TraceFile(path) };
      this.file.writer.write(lasting, passing, builder.otherData, isLast);
    } catch (error) {
      this.failure = error;
    }
    if (pending.size > 0)
      this.stopRefreshing ??= inBackground(REFRESH_MS, () => {
        this.stopRefreshing = undefined;
        this.write();
      });
  }

  /** The other ranks' files have all their calls by now. Those on other hosts may be out of sight. */
  private summarise(): void {
    const summary = new TraceSummary();
    for (const path of this.isWhole ? [this.path] : range(0, this.size).map((rank) => rankTracePath(this.path, rank))) {
      try {
        if (files().statSync(path).isFile()) summary.add(readTraceFile(path).events);
      } catch {
        // The table says which ranks it covers.
      }
    }
    if (`${summary}`) console.error('%s', `${summary}`);
  }
}
