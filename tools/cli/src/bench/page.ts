import { linesOverSize, newPage } from '../page.js';
import { COLUMNS, cellsOf, type Row } from './rows.js';

const PARTS = ['requested', 'dtype', 'redop', 'root'] as const;

export function pageOf(title: string, rows: readonly Row[]): string {
  const varying = PARTS.filter((part) => new Set(rows.map((row) => row[part])).size > 1);
  const points = rows.flatMap((row) => {
    const name = varying.map((part) => (part === 'root' ? `root ${row.root}` : row[part]));
    // Among several series, those in place would only crowd the plot.
    if (name.length > 0) return [{ ...row, series: name.join(', ') }];
    return [
      { ...row, series: 'out of place' },
      ...(row.inPlace ? [{ ...row, ...row.inPlace, series: 'in place' }] : []),
    ];
  });
  const page = newPage('ccl bench', title);
  page.add('h2', 'Latency');
  page.chart(linesOverSize(points, ({ us }) => us, { type: 'log', label: 'µs' }));
  page.add('h2', 'Bus bandwidth');
  page.chart(linesOverSize(points, ({ busbw }) => busbw, { zero: true, label: 'GB/s' }));
  page.add('h2', 'Table');
  page.add('p', 'The first four figures are out of place, and the next four in place.');
  const titles = COLUMNS.map(([name, , unit]) => `${name} ${unit}`.trim());
  page.table(titles.slice(0, cellsOf(rows[0]).length), rows.map(cellsOf));
  return page.text();
}
