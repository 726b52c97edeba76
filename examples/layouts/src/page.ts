import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { type Plan, partsOf } from './plan.js';

const USES = [
  'compute',
  ...['tensor', 'pipeline', 'data', 'world'].flatMap((name) => [`${name}: communication`, `${name}: waiting`]),
];
const COLOURS = ['#b8b8b8', '#1f78b4', '#a6cee3', '#e66101', '#fdb863', '#33a02c', '#b2df8a', '#6a3d9a', '#cab2d6'];

/** A page that needs no network, with the layouts side by side and then each one's ranks. */
export function pageOf(title: string, plans: readonly Plan[]): string {
  const style =
    'body { font: 15px/1.5 system-ui, sans-serif; max-width: 960px; margin: 2em auto } figure { margin: 0 }';
  const { document } = parseHTML(
    `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Layouts</title><style>${style}</style></head><body></body></html>`,
  );
  const say = (tag: string, text: string) =>
    document.body.append(Object.assign(document.createElement(tag), { textContent: text }));
  const color = { domain: USES, range: COLOURS };
  const draw = (options: Plot.PlotOptions) =>
    document.body.append(Plot.plot({ width: 960, color, document, ...options }));

  say('h1', title);
  say('p', 'Every time here is modelled, not measured. Communication is shown only where compute does not hide it.');
  const means = plans.flatMap(({ name, ranks }) =>
    ranks.flatMap(partsOf).map(({ use, seconds }) => ({ name, use, seconds: seconds / ranks.length })),
  );
  draw({
    marginLeft: 190,
    color: { ...color, legend: true },
    x: { label: 'modelled seconds of the mean rank', grid: true },
    y: { label: null, domain: plans.toSorted((a, b) => a.stepMs - b.stepMs).map(({ name }) => name) },
    marks: [Plot.barX(means, Plot.groupY({ x: 'sum' }, { x: 'seconds', y: 'name', fill: 'use', order: USES }))],
  });
  for (const { name, stepMs, ranks } of plans) {
    say('h2', `${name}: ${(stepMs / 1000).toFixed(2)} s, modelled`);
    const parts = ranks.flatMap((spent, rank) => partsOf(spent).map((part) => ({ rank, ...part })));
    draw({
      height: 180,
      x: { label: 'rank' },
      y: { label: 'modelled seconds' },
      marks: [Plot.areaY(parts, { x: 'rank', y: 'seconds', fill: 'use', order: USES, curve: 'step' })],
    });
  }
  return document.toString();
}
