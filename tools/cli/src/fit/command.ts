import { writeFileSync } from 'node:fs';
import { printable, reasonText } from '@ccl/core/internal';
import type { Topology } from '@ccl/inprocess';
import { median } from '../statistics.js';
import { tableOf } from '../table.js';
import { fitTopology, timesOf } from './fit.js';
import { type Hints, nameOf, refusal, type Table, tablesIn } from './tables.js';

export interface FitFlags extends Hints {
  /** The logs. */
  readonly fit: readonly string[];
  readonly out?: string | undefined;
  readonly json?: boolean | undefined;
}

const COLUMNS = [
  ['size (B)', 12],
  ['measured (µs)', 14],
  ['modelled (µs)', 14],
  ['error', 8],
] as const;

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

async function show(topology: Topology, table: Table, json: boolean | undefined): Promise<void> {
  const { operation: op, dtype, ranks, nodes, library, points } = table;
  const times = await timesOf(
    topology,
    table,
    points.map(({ bytes }) => bytes),
  );
  const rows = points.map(({ bytes, us }, at) => ({
    bytes,
    measuredUs: us,
    modelledUs: times[at],
    error: times[at] / us - 1,
  }));
  if (json) return void rows.map((row) => console.log(JSON.stringify({ op, dtype, ranks, nodes, library, ...row })));
  const [{ head, row }, errors] = [tableOf(COLUMNS), rows.map(({ error }) => Math.abs(error))];
  console.log(`# ${nameOf(table)}, by ${library === 'nccl' ? 'NCCL' : 'ccl'}\n${head}`);
  for (const { bytes, measuredUs, modelledUs, error } of rows)
    console.log(row([bytes, measuredUs.toFixed(2), modelledUs.toFixed(2), `${error < 0 ? '' : '+'}${percent(error)}`]));
  console.log(`# The median error is ${percent(median(errors))}, and the worst ${percent(Math.max(...errors))}.`);
}

/** `ccl sim --fit`. */
export async function fitLogs(flags: FitFlags, base: Topology | undefined): Promise<void> {
  const { fit, out, json } = flags;
  if (out === undefined) throw refusal('--fit needs --out, the file for the topology');
  const note = (text: string) => console.error('%s', printable(`ccl: ${text}`));
  const tables = tablesIn(fit, flags, note);
  const topology = await fitTopology(tables, base, note);
  try {
    writeFileSync(out, `${JSON.stringify(topology, null, 2)}\n`);
  } catch (error) {
    throw refusal(`cannot write the topology: ${reasonText(error)}`);
  }
  for (const table of tables) await show(topology, table, json);
}
