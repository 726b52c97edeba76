import type { Trace } from '@ccl/inprocess';
import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { SIZE_COLUMNS } from '../table.js';
import { RANKS_SHOWN, sizeText, timelineChart, timesChart, trafficChart } from './charts.js';
import { cellsOf, type Row } from './rows.js';

const STYLE = `body { font: 15px/1.5 system-ui, sans-serif; max-width: 960px; margin: 2em auto; padding: 0 1em }
figure { margin: 0 } table { border-collapse: collapse } td, th { text-align: right; padding: 0 0.7em }
tr:nth-child(even) { background: #f4f4f4 }`;

export interface Report {
  readonly title: string;
  readonly rows: readonly Row[];
  /** The row whose trace this is. */
  readonly drawn: Row;
  readonly trace: Trace;
}

/** A page with no scripts, which loads nothing. */
export function pageOf({ title, rows, drawn, trace }: Report): string {
  const head = `<meta charset="utf-8"><title>ccl sim</title><link rel="icon" href="data:,"><style>${STYLE}</style>`;
  const { document } = parseHTML(`<!doctype html><html lang="en"><head>${head}</head><body></body></html>`);
  const element = (tag: string, ...children: (Node | string)[]) => {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  };
  const chart = (options: Plot.PlotOptions) => Plot.plot({ width: 960, ...options, document });
  const line = (tag: string, cells: readonly unknown[]) =>
    element('tr', ...cells.map((cell) => element(tag, `${cell}`)));

  const { bytes, algorithm, us, ranks } = drawn.figures;
  const traced = new Set(trace.traceEvents.map(({ pid }) => pid)).size;
  const notes = [
    `${sizeText(bytes)} by the ${algorithm} algorithm, in ${us.toFixed(1)} µs.`,
    traced > RANKS_SHOWN && `The timeline has the first ${RANKS_SHOWN} ranks.`,
    traced < ranks && `Only the first ${traced} ranks were executed, since every node does as theirs does.`,
    trace.otherData.truncated && 'The trace was too long, and its end is missing.',
  ];
  document.body.append(
    element('h1', title),
    element('p', 'Every time here is modelled, not measured.'),
    chart(timesChart(rows)),
    element('h2', 'Timeline'),
    element('p', notes.filter(Boolean).join(' ')),
    chart(timelineChart(trace)),
    element('h2', 'Traffic'),
    chart(trafficChart(trace, ranks)),
    element('h2', 'Table'),
    element(
      'table',
      line(
        'th',
        SIZE_COLUMNS.map(([name]) => name),
      ),
      ...rows.map((row) => line('td', cellsOf(row))),
    ),
  );
  return document.toString();
}
