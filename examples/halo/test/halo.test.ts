import { programProperty } from '@ccl/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { onBoth } from '../../on-both.js';
import { demo } from '../src/demo.js';
import { diffuse } from '../src/halo.js';

test('heat reaches each of four processes, and none is lost', async () => {
  const heats = (await onBoth('halo', 4, demo)).map(({ heat }) => heat);
  expect(heats.reduce((sum, heat) => sum + heat)).toBeCloseTo(1, 12);
  expect(Math.min(...heats)).toBeGreaterThan(0.1);
});

test.each([undefined, 'drawn'])(
  'on any grid, the tiles make up the plate that a plain loop gives (eager: %s)',
  async (eager) => {
    const [side, steps, heatAt] = [11, 3, (y, x) => Math.sin(y * 11 + x)];
    const plateOf = (cell) =>
      Array.from({ length: side }, (_, y) => Array.from({ length: side }, (_, x) => cell(y, x)));
    let expected = plateOf(heatAt);
    for (let step = 0; step < steps; step++) {
      const at = (y, x) => expected[y]?.[x] ?? 0;
      expected = plateOf((y, x) => (at(y, x) + at(y - 1, x) + at(y + 1, x) + at(y, x - 1) + at(y, x + 1)) / 5);
    }
    const check = (results) => {
      const cell = (y, x) => results.flatMap(({ top, left, tile }) => tile[y - top]?.[x - left] ?? []);
      expect(plateOf(cell)).toEqual(plateOf((y, x) => [expected[y][x]]));
    };
    await fc.assert(programProperty((comm) => diffuse(comm, side, steps, heatAt), { ranks: { max: 9 }, eager, check }));
  },
);
