import type { CallEvent } from '../backend/call-event.js';
import { CclError, reasonText } from '../errors.js';
import { files } from '../files.js';
import { WORLD } from '../plan/work.js';

/** Past this many events, a trace takes no more. */
const MAX_EVENTS = 1_000_000;

/** An event of the Chrome trace format. `pid` is a start-up rank, and times are in microseconds. */
export interface TraceEvent {
  readonly ph: 'M' | 'X' | 's' | 'f';
  readonly name: string;
  readonly cat?: string;
  readonly pid: number;
  readonly tid: number;
  readonly ts?: number;
  readonly dur?: number;
  readonly id?: number;
  readonly bp?: 'e';
  readonly args?: Readonly<Record<string, unknown>>;
}

/** What Perfetto and `chrome://tracing` open. */
export interface Trace {
  readonly traceEvents: readonly TraceEvent[];
  readonly otherData: { readonly clock: string; readonly truncated: boolean };
}

/** A stretch of time on one of a rank's tracks. */
interface Slice {
  readonly rank: number;
  readonly track: string;
  readonly category: string;
  readonly name: string;
  readonly startUs: number;
  readonly endUs: number;
  readonly args?: TraceEvent['args'];
}

/** A moment inside a slice. */
export interface Anchor {
  readonly pid: number;
  readonly tid: number;
  readonly ts: number;
}

export const argsOf = ({ number, communicator, state, error }: CallEvent) => ({
  number,
  communicator,
  state,
  error: error?.message,
});

/** Builds a trace with a process for each rank. Slices that overlap on a track go on further tracks of that name. */
export class TraceBuilder {
  private readonly events: TraceEvent[] = [];
  private added = 0;
  private readonly tracks = new Map<number, { name: string; freeAtUs: number }[]>();

  /** `clock` says what its times are. */
  constructor(private readonly clock: string) {}

  /** Makes sure that the trace has a rank, and gives its tracks. */
  name(pid: number) {
    const tracks = this.tracks.get(pid) ?? [];
    if (!this.tracks.has(pid)) this.add({ ph: 'M', name: 'process_name', pid, tid: 0, args: { name: `rank ${pid}` } });
    this.tracks.set(pid, tracks);
    return tracks;
  }

  /** Gives the slice's start. */
  slice({ rank: pid, track, category, name, startUs, endUs, args = {} }: Slice): Anchor {
    const tracks = this.name(pid);
    const free = tracks.findIndex((each) => each.name === track && each.freeAtUs <= startUs);
    const tid = 1 + (free < 0 ? tracks.length : free);
    if (free < 0) this.add({ ph: 'M', name: 'thread_name', pid, tid, args: { name: track } });
    tracks[tid - 1] = { name: track, freeAtUs: endUs };
    this.add({ ph: 'X', name, cat: category, pid, tid, ts: startUs, dur: endUs - startUs, args });
    return { pid, tid, ts: startUs };
  }

  call(call: CallEvent, startUs: number, endUs: number, more?: TraceEvent['args']): void {
    const { worldRank, text, communicator } = call;
    const track = communicator === WORLD ? 'calls' : `calls of ${communicator}`;
    this.slice({
      rank: worldRank,
      track,
      category: 'call',
      name: text,
      startUs,
      endUs,
      args: { ...argsOf(call), ...more },
    });
  }

  arrow(from: Anchor, to: Anchor, args: { readonly to: number; readonly bytes: number }): void {
    const common = { name: 'message', cat: 'message', id: this.events.length };
    this.add({ ph: 's', ...common, ...from, args }, { ph: 'f', bp: 'e', ...common, ...to });
  }

  get otherData(): Trace['otherData'] {
    return { clock: this.clock, truncated: this.added >= MAX_EVENTS };
  }

  /** Gives up the events that have been added since it was last called. */
  take(): TraceEvent[] {
    return this.events.splice(0);
  }

  build(): Trace {
    return { traceEvents: [...this.events], otherData: this.otherData };
  }

  private add(...events: TraceEvent[]): void {
    if (this.added >= MAX_EVENTS) return;
    this.added += events.length;
    this.events.push(...events);
  }
}

export const unwritable = (path: string, cause: unknown): CclError =>
  new CclError('UNAVAILABLE', `cannot write the trace to ${path}: ${reasonText(cause)}`, { cause });

export function writeTrace(path: string, trace: Trace): void {
  try {
    files().writeFileSync(path, JSON.stringify(trace));
  } catch (cause) {
    throw unwritable(path, cause);
  }
}
