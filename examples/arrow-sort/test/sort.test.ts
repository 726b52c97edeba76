import { run } from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import { schedules } from '@ccl/testkit';
import { makeTable } from 'apache-arrow';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { onBoth } from '../../on-both.js';
import { demo, loadFlights } from '../src/demo.js';
import { sortBy } from '../src/sort.js';

const rowsOf = (table) => table.toArray().map((row) => row.toJSON());

test('three processes each end with about a third of the sorted flights', async () => {
  const sorted = rowsOf(loadFlights()).sort((a, b) => a.distance - b.distance);
  for (const { rows, first, last } of await onBoth('arrow-sort', 3, demo)) {
    const run = sorted.splice(0, rows);
    expect([first, last, Math.abs(rows / 200_000 - 1 / 3) < 0.03]).toEqual([run[0], run.at(-1), true]);
  }
  expect(sorted).toEqual([]);
});

test('any rows, held in any shares, come out as a stable sort gives them', async () => {
  const shares = fc.array(fc.array(fc.integer({ min: -5, max: 5 }), { size: 'medium' }), {
    minLength: 1,
    maxLength: 6,
  });
  const property = fc.asyncProperty(shares, schedules(), async (all, schedule) => {
    const tables = all.map((keys, rank) =>
      makeTable({ key: Int16Array.from(keys), id: Float32Array.from(keys, (_, row) => rank + row / 256) }),
    );
    const runs = await run(simulator({ ranks: all.length, schedule }), (comm) =>
      sortBy(comm, tables[comm.rank], 'key'),
    );
    expect(runs.flatMap(rowsOf)).toEqual(tables.flatMap(rowsOf).sort((a, b) => a.key - b.key));
  });
  await fc.assert(property);
});
