import { files, utf8, writeAll } from '../files.js';
import type { Trace, TraceEvent } from './trace.js';

/** Where a process writes its trace if other processes have ranks of the same job. */
export const rankTracePath = (path: string, rank: number): string => `${path.replace(/\.json$/i, '')}.rank${rank}.json`;

/**
 * A trace that is written as it grows, with an event on each line. Every write ends with the rest of the JSON, and the
 * next writes over that. So the file is whole however the process ends, and no signal needs a handler.
 */
export class TraceFile {
  private readonly descriptor: number;
  /** A pipe cannot be written over, so it gets its ending only once. */
  private readonly isPipe: boolean;
  private events = 0;
  /** Where the next event goes, and where the file ends. */
  private position = 0;
  private length = 0;

  constructor(path: string) {
    this.descriptor = files().openSync(path, 'w');
    this.isPipe = !files().statSync(path).isFile();
  }

  /** `passing` are events that the next write replaces. */
  write(
    lasting: readonly TraceEvent[],
    passing: readonly TraceEvent[],
    otherData: Trace['otherData'],
    isLast = false,
  ): void {
    const lines = [...lasting, ...passing].map(
      (event, index) => `\n${this.events + index > 0 ? ',' : ''}${JSON.stringify(event)}`,
    );
    const body = `${this.position === 0 ? '{"traceEvents":[' : ''}${lines.slice(0, lasting.length).join('')}`;
    const ending = `${lines.slice(lasting.length).join('')}\n],"otherData":${JSON.stringify(otherData)}}\n`;
    const [head, tail] = [utf8.encode(body), utf8.encode(this.isPipe && !isLast ? '' : ending)];
    const bytes = new Uint8Array(
      Math.max(head.length + tail.length, this.isPipe ? 0 : this.length - this.position),
    ).fill(32);
    bytes.set(head);
    bytes.set(tail, head.length);
    writeAll(this.descriptor, bytes, this.isPipe ? undefined : this.position);
    this.length = this.position + bytes.length;
    this.position += head.length;
    this.events += lasting.length;
  }

  close(): void {
    files().closeSync(this.descriptor);
  }
}

/** What such a file holds. A line that was being written as its process was killed is left out. */
export function readTraceFile(path: string): { readonly events: TraceEvent[]; readonly truncated: boolean } {
  const text = new TextDecoder().decode(files().readFileSync(path));
  const events = text.split('\n').flatMap((line): TraceEvent[] => {
    try {
      return /^,?\{"ph"/.test(line) ? [JSON.parse(line.replace(/^,/, ''))] : [];
    } catch {
      return [];
    }
  });
  return { events, truncated: /\n\],"otherData".*"truncated":true/.test(text) };
}
