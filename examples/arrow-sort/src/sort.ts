import type { Communicator } from '@ccl/core';
import { makeTable, type Table } from 'apache-arrow';

/** What each rank offers toward choosing the splitters. */
const SAMPLES = 64;

type Column = Int16Array | Int32Array | Float32Array | Float64Array;

const orderOf = (keys: Column) => Uint32Array.from(keys.keys()).sort((a, b) => keys[a] - keys[b] || a - b);
const reordered = (column: Column, order: Uint32Array) => column.map((_, row) => column[order[row]]);

/**
 * A stable sample sort of a table of numbers with no nulls, of which each rank holds some rows. Afterwards each holds a
 * sorted run, and the runs follow one another in rank order.
 */
export async function sortBy(comm: Communicator, table: Table, key: string): Promise<Table> {
  const names = table.schema.fields.map(({ name }) => name);
  const unsorted: Column[] = names.map((name) => table.getChild(name)?.toArray());
  const order = orderOf(unsorted[names.indexOf(key)]);
  const columns = unsorted.map((column) => reordered(column, order));
  const keys = columns[names.indexOf(key)];

  const stride = Math.ceil(keys.length / SAMPLES);
  const samples = (await comm.allGatherV(keys.filter((_, row) => row % stride === 0))).output.sort();
  const sendCounts = new Array<number>(comm.size).fill(0);
  let owner = 0;
  for (const value of keys) {
    while (owner + 1 < comm.size && value >= samples[Math.floor(((owner + 1) * samples.length) / comm.size)]) owner++;
    sendCounts[owner]++;
  }

  const arrived = await Promise.all(
    columns.map((column, index) => comm.allToAllV(column, { sendCounts, label: names[index] })),
  );
  const merged = orderOf(arrived[names.indexOf(key)].output);
  return makeTable(Object.fromEntries(names.map((name, index) => [name, reordered(arrived[index].output, merged)])));
}
