import type { Trace } from '@ccl/inprocess';
import { linesOverSize, newPage } from '../page.js';
import { sizeText } from '../size-text.js';
import { RANKS_SHOWN, timelineChart, trafficChart } from './charts.js';
import { COLUMNS, cellsOf, type Row } from './rows.js';

export interface Report {
  readonly title: string;
  /** Says which library's times these are. */
  readonly whose: string;
  readonly rows: readonly Row[];
  /** The row whose trace this is. */
  readonly drawn: Row;
  readonly trace: Trace;
}

export function pageOf({ title, whose, rows, drawn, trace }: Report): string {
  const { bytes, algorithm, us, ranks } = drawn.figures;
  const traced = new Set(trace.traceEvents.map(({ pid }) => pid)).size;
  const notes = [
    `${sizeText(bytes)} by the ${algorithm} algorithm, in ${us.toFixed(1)} modelled µs.`,
    traced > RANKS_SHOWN && `The timeline has the first ${RANKS_SHOWN} ranks.`,
    traced < ranks && `Only the first ${traced} ranks were executed, since every node does as theirs does.`,
    trace.otherData.truncated && 'The trace was too long, and its end is missing.',
  ];
  const points = rows.map(({ requested, figures }) => ({ ...figures, series: requested }));
  const page = newPage('ccl sim', title);
  page.add('p', `Every time here is modelled, not measured.${whose}`);
  page.chart(linesOverSize(points, (point) => point.us, { type: 'log', label: 'modelled µs' }));
  page.add('h2', 'Timeline');
  page.add('p', notes.filter(Boolean).join(' '));
  page.chart(timelineChart(trace));
  page.add('h2', 'Traffic');
  page.chart(trafficChart(trace, ranks));
  page.add('h2', 'Table');
  page.table(
    COLUMNS.map(([name]) => name),
    rows.map(cellsOf),
  );
  return page.text();
}
