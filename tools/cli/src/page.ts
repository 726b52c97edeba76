import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { sizeText } from './size-text.js';

const STYLE = `body { font: 15px/1.5 system-ui, sans-serif; max-width: 960px; margin: 2em auto; padding: 0 1em }
figure { margin: 0 } table { border-collapse: collapse; font-size: 13px } td, th { text-align: right; padding: 0 0.6em }
tr:nth-child(even) { background: #f4f4f4 }`;

/** A page with no scripts, which loads nothing. All that is added to it stays text. */
export function newPage(command: string, title: string) {
  const head = `<meta charset="utf-8"><title>${command}</title><link rel="icon" href="data:,"><style>${STYLE}</style>`;
  const { document } = parseHTML(`<!doctype html><html lang="en"><head>${head}</head><body></body></html>`);
  const element = (tag: string, ...children: (Node | string)[]) => {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  };
  const line = (tag: string, cells: readonly unknown[]) =>
    element('tr', ...cells.map((cell) => element(tag, `${cell}`)));
  const add = (tag: string, ...children: (Node | string)[]) => document.body.append(element(tag, ...children));
  add('h1', title);
  return {
    add,
    chart: (options: Plot.PlotOptions) => document.body.append(Plot.plot({ width: 960, ...options, document })),
    table: (titles: readonly string[], rows: readonly (readonly unknown[])[]) =>
      add('table', line('th', titles), ...rows.map((cells) => line('td', cells))),
    text: () => document.toString(),
  };
}

interface Point {
  readonly bytes: number;
  readonly series: string;
  readonly algorithm: string | undefined;
}

/** One line for each series, over sizes on a logarithmic scale. */
export function linesOverSize<T extends Point>(
  all: readonly T[],
  value: (point: T) => number,
  y: Plot.ScaleOptions,
): Plot.PlotOptions {
  const points = all.filter((point) => point.bytes > 0 && value(point) > 0);
  const place = { x: 'bytes', y: value, stroke: 'series' };
  const title = (point: T) =>
    `${sizeText(point.bytes)}: ${value(point).toFixed(2)} ${y.label}${point.algorithm ? ` by ${point.algorithm}` : ''}`;
  return {
    height: 320,
    marginLeft: 60,
    marginRight: 30,
    x: { type: 'log', base: 2, label: 'size', tickFormat: sizeText },
    y: { grid: true, ...y },
    color: { legend: true },
    marks: [Plot.line(points, place), Plot.dot(points, { ...place, title })],
  };
}
