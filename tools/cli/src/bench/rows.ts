import type { Algorithm, DType } from '@ccl/core';

export interface Figures {
  readonly us: number;
  readonly algbw: number;
  readonly busbw: number;
  /** Null if results were not checked. */
  readonly wrong: number | null;
}

/** One line of results, as `--json` prints it. Its own figures are out of place, but `wrong` counts both ways. */
export interface Row extends Figures {
  readonly op: string;
  readonly bytes: number;
  readonly count: number;
  readonly dtype: DType;
  readonly redop: string;
  readonly root: number;
  readonly ranks: number;
  readonly requested: Algorithm | 'auto';
  /** The one that ran. A transfer has none. */
  readonly algorithm: Algorithm | undefined;
  readonly transports: readonly string[];
  readonly inPlace: Figures | undefined;
  /** On a GPU, its speed as a share of a device-to-device copy's. */
  readonly ofCopy: number | undefined;
}

const FIGURES = [
  ['time', 9, '(us)'],
  ['algbw', 7, '(GB/s)'],
  ['busbw', 7, '(GB/s)'],
  ['#wrong', 6, ''],
] as const;

/** Title, width and unit. The first thirteen are those of nccl-tests, so that what reads its output can read this. */
export const COLUMNS = [
  ['size', 12, '(B)'],
  ['count', 12, '(elements)'],
  ['type', 7, ''],
  ['redop', 6, ''],
  ['root', 5, ''],
  ...FIGURES,
  ...FIGURES,
  ['algorithm', 13, ''],
  ['of a copy', 10, ''],
] as const;

function figureCells(figures: Figures | undefined): (string | number)[] {
  if (!figures) return FIGURES.map(() => 'N/A');
  const { us, algbw, busbw, wrong } = figures;
  return [us.toFixed(us < 10_000 ? 2 : 0), algbw.toFixed(2), busbw.toFixed(2), wrong ?? 'N/A'];
}

export function cellsOf(row: Row): (string | number)[] {
  const { bytes, count, dtype, redop, root, wrong, inPlace, algorithm = 'N/A', ofCopy } = row;
  const outOfPlace = { ...row, wrong: wrong === null ? null : wrong - (inPlace?.wrong ?? 0) };
  const share = ofCopy === undefined ? [] : [`${Math.round(100 * ofCopy)}%`];
  return [bytes, count, dtype, redop, root, ...figureCells(outOfPlace), ...figureCells(inPlace), algorithm, ...share];
}
