import { geometricMean, sizeText } from '@ccl/cli/internal';
import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { markdownTable } from 'markdown-table';
import type { Comparison } from './compare.js';

const timeText = (us: number) =>
  us >= 999.5 ? Math.round(us).toLocaleString('en-US') : us.toPrecision(us < 1 ? 2 : 3);

const LINKS = { tcp: 'TCP', shm: 'shared memory', threads: 'threads' };

export const titleOf = ({ ranks, transport, busy }: Comparison) =>
  `${ranks} ranks, ${LINKS[transport]}${busy ? `, beside ${busy} busy` : ''}`;

const caseText = (each: number | string) => (typeof each === 'number' ? sizeText(each) : each);

export function meansText(comparisons: readonly Comparison[]): string {
  const meanOf = (mode: string) => geometricMean(comparisons.flatMap(({ own }) => own[mode].ratios));
  return Object.keys(comparisons[0].own)
    .filter((mode) => comparisons.every(({ own }) => mode in own))
    .map((mode) => `${mode} ${meanOf(mode).toFixed(2)}×`)
    .join(', ');
}

/** Each peer's time is marked with its initials: O5 for Open MPI 5. */
export function tableOf(comparisons: readonly Comparison[]): string {
  const [{ cases }] = comparisons;
  const rows = comparisons.flatMap(({ operation, peers, limit, own }) => {
    const fastest = cases.map((_, size) => {
      const [[name, us]] = Object.entries(peers).sort(([, a], [, b]) => a[size] - b[size]);
      return `${timeText(us[size])} ${name[0]}${name.replace(/\D/g, '')}`;
    });
    const ownRows = Object.entries(own).map(([mode, { us, ratios }]) => [
      '',
      mode,
      ...us.map((time, size) => `${timeText(time)} **${ratios[size].toFixed(2)}×**`),
    ]);
    return [
      [operation, 'fastest peer', ...fastest],
      ...ownRows,
      ...(limit ? [['', 'limit', ...limit.map(timeText)]] : []),
    ];
  });
  return markdownTable([['µs', '', ...cases.map(caseText)], ...rows], { align: ['l', 'l', ...cases.map(() => 'r')] });
}

/** Every ratio, as an SVG file. */
export function plotOf(comparisons: readonly Comparison[]): string {
  const points = comparisons.flatMap((comparison) =>
    Object.entries(comparison.own).flatMap(([mode, { ratios }]) =>
      ratios.map((ratio, size) => ({
        operation: comparison.operation,
        transport: LINKS[comparison.transport],
        setting: `${comparison.ranks} ranks, ${mode}`,
        size: caseText(comparison.cases[size]),
        ratio,
      })),
    ),
  );
  const distinct = (key: keyof (typeof points)[number]) => [...new Set(points.map((point) => point[key]))];
  const place = { x: 'size', y: 'ratio', fx: 'operation', fy: 'transport' };
  const legend = {
    fx: () => points[0].operation,
    fy: () => points[0].transport,
    frameAnchor: 'top-left',
    dx: 6,
  } as const;
  const svg = Plot.plot({
    document: parseHTML('<html></html>').document,
    width: 960,
    height: 480,
    marginRight: 90,
    marginBottom: 50,
    x: { type: 'point', domain: distinct('size'), label: null, tickRotate: -45 },
    y: {
      type: 'log',
      base: 2,
      label: 'times as fast as the fastest peer',
      grid: true,
      tickFormat: (ratio) => `${ratio}×`,
    },
    fx: { domain: distinct('operation'), label: null },
    fy: { domain: distinct('transport'), label: null },
    marks: [
      Plot.frame({ stroke: '#ccc' }),
      Plot.ruleY([1]),
      Plot.line(points, { ...place, stroke: 'setting', marker: 'dot' }),
      distinct('setting').map((name, line) => Plot.text([name], { ...legend, fill: () => name, dy: 6 + 13 * line })),
    ],
  });
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  svg.setAttribute('style', 'background: white; color: black');
  return svg.outerHTML;
}
