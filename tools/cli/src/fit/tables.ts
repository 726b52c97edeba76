import { closeSync, openSync, readSync } from 'node:fs';
import { CclError, type DType } from '@ccl/core';
import { groupBy, reasonText } from '@ccl/core/internal';
import type { Library } from '@ccl/inprocess';
import { SIMULATED_NAMES, type SimulatedName } from '../sim/predict.js';
import { median } from '../statistics.js';
import type { Point } from './between.js';
import { type LoggedRow, type Run, runsIn } from './log.js';

const MOST_LOG_BYTES = 256 * 2 ** 20;
/** A sweep in even steps can have thousands of sizes. Those within this ratio of each other count as one. */
const SIZE_STEP = 2 ** (1 / 4);
const LEAST_SIZES = 3;

/** What a log may not say. */
export interface Hints {
  readonly operation?: SimulatedName | undefined;
  readonly ranks?: number | undefined;
  readonly nodes?: number | undefined;
  readonly library?: Library | undefined;
}

/** The measured times of one operation on one job, with one for each size, in order. */
export interface Table {
  readonly operation: SimulatedName;
  readonly ranks: number;
  readonly nodes: number;
  readonly library: Library;
  readonly dtype: DType;
  readonly points: readonly Point[];
}

export const refusal = (text: string): CclError => new CclError('INVALID_ARGUMENT', text);

export const nameOf = ({ operation, ranks, nodes, dtype }: Omit<Table, 'points'>): string =>
  `${operation} of ${dtype}, ${ranks} ranks on ${nodes} ${nodes === 1 ? 'node' : 'nodes'}`;

/** It may be a pipe, or a device that never ends. */
function readLog(path: string): Uint8Array {
  const bytes = Buffer.allocUnsafe(MOST_LOG_BYTES + 1);
  let length = 0;
  try {
    const descriptor = path === '-' ? 0 : openSync(path, 'r');
    for (let got = 1; got > 0 && length < bytes.length; length += got)
      got = readSync(descriptor, bytes.subarray(length));
    closeSync(descriptor);
  } catch (cause) {
    throw refusal(`cannot read the log ${path}: ${reasonText(cause)}`);
  }
  if (length > MOST_LOG_BYTES) throw new CclError('LIMIT', `${path} has more than the 256 MiB that a log may have`);
  return bytes.subarray(0, length);
}

/** A flag fills in what a run does not say. Where all runs say the same, it overrules them. */
function settle<K extends keyof Hints & keyof Run>(runs: readonly Run[], hints: Hints, key: K) {
  const isOverruled = hints[key] !== undefined && new Set(runs.flatMap((run) => run[key] ?? [])).size <= 1;
  return (run: Run) => (isOverruled ? hints[key] : (run[key] ?? hints[key]));
}

/** Several runs give the median, and several algorithms the quickest. */
function pointsOf(rows: readonly LoggedRow[]): Table['points'] {
  const among = <K>(some: readonly LoggedRow[], keyOf: (row: LoggedRow) => K) =>
    [...groupBy([...some.keys()], (at) => keyOf(some[at])).values()].map((all) => all.map((at) => some[at]));
  const all = among(rows, ({ bytes }) => bytes).map((alike) => ({
    bytes: alike[0].bytes,
    us: Math.min(...among(alike, ({ algorithm }) => algorithm).map((same) => median(same.map(({ us }) => us)))),
  }));
  const points: typeof all = [];
  for (const point of all.sort((a, b) => a.bytes - b.bytes))
    if (point.bytes >= (points.at(-1)?.bytes ?? 0) * SIZE_STEP) points.push(point);
  return points;
}

/** `note` is told of what is left out. */
export function tablesIn(paths: readonly string[], hints: Hints, note: (text: string) => void): Table[] {
  const logs = paths.map((path) => ({ path, runs: runsIn(readLog(path)) }));
  const all = logs.flatMap(({ runs }) => runs);
  const [operationOf, ranksOf, nodesOf] = [
    settle(all, hints, 'operation'),
    settle(all, hints, 'ranks'),
    settle(all, hints, 'nodes'),
  ];
  const gathered = new Map<string, { readonly head: Omit<Table, 'points'>; readonly rows: LoggedRow[] }>();
  const unknown = new Set<string>();
  for (const { path, runs } of logs) {
    if (runs.length === 0)
      throw refusal(
        `${path} has no table of nccl-tests or ccl bench, with a size, a count, a type and a time in each row`,
      );
    for (const run of runs) {
      const [named, ranks, nodes] = [operationOf(run), ranksOf(run), nodesOf(run)];
      const lacks = [
        !named && 'the operation (--operation)',
        !ranks && 'the number of ranks (--ranks)',
        !nodes && 'the number of nodes (--nodes)',
      ];
      if (!named || !ranks || !nodes)
        throw refusal(`${path} has a table that does not say ${lacks.filter(Boolean).join(', or ')}`);
      if (!Number.isInteger(ranks) || ranks < nodes)
        throw refusal(`${path}: ${ranks} ranks cannot be on ${nodes} nodes. Give --ranks and --nodes.`);
      const plain = named.toLowerCase().replaceAll('_', '');
      const operation = SIMULATED_NAMES.find((name) => name.replaceAll('_', '') === plain);
      if (!operation) unknown.add(`${named} is left out, since it has no model`);
      else if (ranks === 1) unknown.add('a run on 1 rank is left out, since it communicates nothing');
      else
        for (const row of run.rows) {
          const head = { operation, ranks, nodes, library: hints.library ?? run.library ?? 'nccl', dtype: row.dtype };
          const entry = gathered.get(JSON.stringify(head)) ?? { head, rows: [] };
          gathered.set(JSON.stringify(head), entry);
          entry.rows.push(row);
        }
    }
  }
  const tables = [...gathered.values()].map(({ head, rows }) => ({ ...head, points: pointsOf(rows) }));
  const few = tables.filter(({ points }) => points.length < LEAST_SIZES);
  const reasons = [
    ...unknown,
    ...few.map(
      (table) =>
        `${nameOf(table)} has too few sizes: ${table.points.length}, and a latency and a bandwidth take ${LEAST_SIZES}`,
    ),
  ];
  if (few.length === tables.length) throw refusal(`there is nothing to fit, as ${reasons.join('; ')}`);
  for (const reason of reasons) note(reason);
  return tables.filter((table) => !few.includes(table));
}
