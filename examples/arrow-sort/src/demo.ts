import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Communicator } from '@ccl/core';
import { tableFromIPC } from 'apache-arrow';
import { sortBy } from './sort.js';

/** 200,000 flights from the US Bureau of Transportation Statistics, as vega-datasets has them. */
export const loadFlights = () =>
  tableFromIPC(
    readFileSync(join(createRequire(import.meta.url).resolve('vega-datasets'), '../../data/flights-200k.arrow')),
  );

/** Sorts the flights by distance, and gives this rank's run: where in the whole it starts, and its ends. */
export async function demo(comm: Communicator) {
  const flights = loadFlights();
  const edge = (rank: number) => Math.floor((rank * flights.numRows) / comm.size);
  const sorted = await sortBy(comm, flights.slice(edge(comm.rank), edge(comm.rank + 1)), 'distance');
  const [start] = (await comm.scan(Uint32Array.of(sorted.numRows), { exclusive: true })).output;
  return { start, rows: sorted.numRows, first: sorted.at(0)?.toJSON(), last: sorted.at(-1)?.toJSON() };
}
