/** A table that is printed a row at a time, so its columns have fixed widths. */
export function tableOf(columns: readonly (readonly [title: string, width: number])[]) {
  const row = (cells: readonly unknown[]) =>
    cells.map((cell, column) => `${cell}`.padStart(columns[column][1])).join(' ');
  return { head: row(columns.map(([title]) => title)), row };
}

/** What `ccl bench` and `ccl sim` both say of a size. */
export const SIZE_COLUMNS = [
  ['size (B)', 12],
  ['count', 12],
  ['type', 7],
  ['op', 5],
  ['algorithm', 13],
  ['time (µs)', 12],
  ['algbw (GB/s)', 13],
  ['busbw (GB/s)', 13],
] as const;
