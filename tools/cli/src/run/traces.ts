import { existsSync, rmSync, statSync } from 'node:fs';
import { rankTracePath, readTraceFile, TraceFile, TraceSummary, unwritable, variable } from '@ccl/core/internal';

/** A file's time is that of the kernel's last tick. */
const TICK_MS = 20;

/**
 * With `CCL_TRACE`, each process writes a file of its own. What this returns joins them once all have ended, and gives the
 * table that sums them up.
 */
export function expectTraces(): (ranks: number) => string {
  const [path, startedMs] = [variable('CCL_TRACE'), Date.now() - TICK_MS];
  return (ranks) => {
    const parts = Array.from({ length: path ? ranks : 0 }, (_, rank) => rankTracePath(path as string, rank)).filter(
      (part) => existsSync(part) && statSync(part).mtimeMs >= startedMs,
    );
    if (!path || parts.length === 0) return '';
    const summary = new TraceSummary();
    try {
      const joined = new TraceFile(path);
      let isTruncated = false;
      for (const part of parts) {
        const { events, truncated } = readTraceFile(part);
        isTruncated ||= truncated;
        joined.write(events, [], { clock: 'measured', truncated: isTruncated }, part === parts.at(-1));
        summary.add(events);
      }
      joined.close();
    } catch (cause) {
      throw unwritable(path, cause);
    }
    for (const part of parts) rmSync(part);
    return `${summary}`;
  };
}
