import type { Communicator, Result } from '@ccl/core';
import { isReduction } from '@ccl/core/internal';
import { bandwidthsOf, shapeOf, type Variant } from '../operations.js';
import { tableOf } from '../table.js';
import { EXERCISES } from './exercises.js';
import { COLUMNS, cellsOf, type Row } from './rows.js';
import { copyMicroseconds, microsecondsPerCall, type Timing } from './timing.js';
import { type TrialSettings, trialOf } from './trial.js';

export interface Method extends Timing, Pick<TrialSettings, 'operation' | 'prepared' | 'rewrite'> {
  /** How often results are checked, before the timing and again after it. */
  readonly check: number;
  /** Whether to measure in place as well, where the operation can be. */
  readonly inPlace: boolean;
}

export interface Sweep extends Method {
  readonly sizes: readonly number[];
  readonly variants: readonly Variant[];
  readonly json: boolean;
}

async function measure(comm: Communicator, settings: Method & TrialSettings) {
  const trial = await trialOf(comm, settings);
  const algorithm = ((await trial.call()) as Partial<Result> | undefined)?.stats?.algorithm;
  let own = 0;
  const check = async () => {
    for (let time = 0; time < settings.check; time++) own += await trial.countWrong();
  };
  await check();
  const us = (await microsecondsPerCall(comm, trial.call, settings)) / trial.repeats;
  await check();
  await trial.end();
  const wrong = settings.check > 0 ? (await comm.allReduce(Float64Array.of(own))).output[0] : null;
  const bandwidths = bandwidthsOf(EXERCISES[settings.operation].like, comm.size, trial.bytes, us);
  return { ...trial, algorithm, figures: { us, ...bandwidths, wrong } };
}

/** Every rank gets the same row, but for its transports. */
async function rowOf(comm: Communicator, method: Method, variant: Variant, size: number): Promise<Row> {
  const { like, hasInPlace, source } = EXERCISES[method.operation];
  const settings = { ...method, ...variant, size };
  const { bytes, count, algorithm, touchedBytes, figures } = await measure(comm, { ...settings, inPlace: false });
  const inPlace = method.inPlace && hasInPlace ? (await measure(comm, settings)).figures : undefined;
  const hasRoot =
    /^(broadcast|reduce|gather|scatter)$/.test(shapeOf(like).call) && !source && method.operation !== 'barrier';
  return {
    op: method.operation,
    bytes,
    count,
    dtype: variant.dtype,
    redop: isReduction(shapeOf(like).call) ? variant.op : 'none',
    root: hasRoot ? variant.root : -1,
    ranks: comm.size,
    requested: variant.algorithm,
    algorithm,
    transports: comm.info.transports,
    ...figures,
    wrong: figures.wrong === null ? null : figures.wrong + (inPlace?.wrong ?? 0),
    inPlace,
    ofCopy: comm.device.kind === 'host' ? undefined : (await copyMicroseconds(comm, touchedBytes, method)) / figures.us,
  };
}

/** It is a collective, which counts the hosts. `ccl sim --fit` reads what it gives. */
export async function titleOf(comm: Communicator, operation: string): Promise<string> {
  const { size, info } = comm;
  const nodes = (await comm.allGatherObject(comm.localRank)).filter((localRank) => localRank === 0).length;
  const links = info.transports.join(' and ') || 'no links';
  return `${operation}, ${size} ${size === 1 ? 'rank' : 'ranks'}, ${info.backend} backend, ${info.engine} engine, ${links}, ${nodes} ${nodes === 1 ? 'node' : 'nodes'}`;
}

/** Measures and checks each size. Rank 0 prints. */
export async function sweep(comm: Communicator, settings: Sweep): Promise<Row[]> {
  const print = (line: string) => comm.rank === 0 && console.log(line);
  const columns = COLUMNS.slice(0, comm.device.kind === 'host' ? -1 : undefined);
  const table = tableOf(columns);
  const comment = (line: string) => settings.json || print(`#${line.slice(1)}`.trimEnd());
  const rows: Row[] = [];
  for (const variant of settings.variants) {
    for (const size of settings.sizes) {
      const row = await rowOf(comm, settings, variant, size);
      if (rows.push(row) === 1) {
        comment(`  ${await titleOf(comm, settings.operation)}`);
        if (comm.size === 1) comment('  Nothing is communicated. For more ranks, give -n or use a launcher.');
        comment(`${'out-of-place'.padStart(71)}${'in-place'.padStart(31)}`);
        comment(table.head);
        comment(table.row(columns.map(([, , unit]) => unit)));
      }
      print(settings.json ? JSON.stringify(row) : table.row(cellsOf(row)));
    }
  }
  comment(`  Avg bus bandwidth : ${(rows.reduce((sum, { busbw }) => sum + busbw, 0) / rows.length).toFixed(3)}`);
  return rows;
}

export function checkRight(rows: readonly Row[]): void {
  const wrong = rows.reduce((sum, row) => sum + (row.wrong ?? 0), 0);
  if (wrong > 0) throw new Error(`${wrong} elements were wrong`);
}
