import { expect, test } from 'vitest';
import { meansText, plotOf, tableOf } from '../src/report.js';

const comparison = {
  operation: 'all_reduce',
  transport: 'tcp',
  ranks: 2,
  cases: [8, 1024],
  peers: { 'Open MPI 5': [4, 30], Gloo: [9, 20] },
  limit: [1, 2],
  own: { ccl: { us: [8, 2.5], ratios: [0.5, 8] } },
};

test('a report names the fastest peer at each size, and gives the geometric mean', () => {
  expect(tableOf([comparison])).toMatch(/fastest peer \| +4.00 O5 \| +20.0 G \|/);
  expect(meansText([comparison])).toBe('ccl 2.00×');
});

test('its plot is an SVG file with a line for each setting', () => {
  const svg = plotOf([comparison, { ...comparison, ranks: 4 }]);
  expect(svg).toMatch(/^<svg [^>]*xmlns=/);
  expect(svg.match(/<path [^>]*marker-end/g)).toHaveLength(2);
});
