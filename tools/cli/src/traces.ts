import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { rankTracePath, type Trace, variable, writeTrace } from '@ccl/core/internal';

const partsOf = (path: string, ranks: number) =>
  Array.from({ length: ranks }, (_, rank) => rankTracePath(path, rank)).filter((part) => existsSync(part));

/** With `CCL_TRACE`, each process writes a file of its own. What this returns joins them, once all have ended. */
export function expectTraces(ranks: number): () => void {
  const [path, startedMs] = [variable('CCL_TRACE'), Date.now()];
  return () => {
    const parts = path ? partsOf(path, ranks).filter((part) => statSync(part).mtimeMs >= startedMs) : [];
    if (!path || parts.length === 0) return;
    const traces = parts.map((part): Trace => JSON.parse(readFileSync(part, 'utf8')));
    const otherData = { ...traces[0].otherData, truncated: traces.some((trace) => trace.otherData.truncated) };
    writeTrace(path, { traceEvents: traces.flatMap((trace) => trace.traceEvents), otherData });
    for (const part of parts) rmSync(part);
  };
}
