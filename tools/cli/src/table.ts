/** A table that is printed a row at a time, so its columns have fixed widths. */
export function tableOf(columns: readonly (readonly [title: string, width: number, ...unknown[]])[]) {
  const row = (cells: readonly unknown[]) =>
    cells.map((cell, column) => `${cell}`.padStart(columns[column][1])).join(' ');
  return { head: row(columns.map(([title]) => title)), row };
}
