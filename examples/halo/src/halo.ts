import type { Communicator } from '@ccl/core';

/** Trades edges with the ranks on either side along one line of the grid. Past its ends all is cold. */
async function tradeEdges(line: Communicator, first: Float64Array, last: Float64Array): Promise<Float64Array[]> {
  const [before, after] = [line.rank > 0 ? line.rank - 1 : null, line.rank + 1 < line.size ? line.rank + 1 : null];
  const halos = [new Float64Array(first.length), new Float64Array(last.length)];
  await line.batch([
    { send: first, to: before },
    { send: last, to: after },
    { recv: halos[0], from: before },
    { recv: halos[1], from: after },
  ]);
  return halos;
}

/** Diffuses heat over a square plate, of which each rank holds a tile. It gives the tile and where that lies. */
export async function diffuse(
  comm: Communicator,
  side: number,
  steps: number,
  heatAt: (y: number, x: number) => number,
) {
  let rows = Math.floor(Math.sqrt(comm.size));
  while (comm.size % rows !== 0) rows--;
  const row = await comm.split({ color: comm.rank % rows, name: 'row' });
  const column = await comm.split({ color: row.rank, name: 'column' });
  const [[top, bottom], [left, right]] = [column, row].map(({ rank, size }) =>
    [rank, rank + 1].map((edge) => Math.floor((edge * side) / size)),
  );
  let tile = Array.from({ length: bottom - top }, (_, y) =>
    new Float64Array(right - left).map((_, x) => heatAt(top + y, left + x)),
  );

  for (let step = 0; step < steps; step++) {
    const columnAt = (x: number) => Float64Array.from(tile, (cells) => cells[x]);
    const [[above, below], [west, east]] = await Promise.all([
      tradeEdges(column, tile[0], tile[tile.length - 1]),
      tradeEdges(row, columnAt(0), columnAt(right - left - 1)),
    ]);
    const padded = [above, ...tile, below];
    tile = tile.map((cells, y) =>
      cells.map(
        (heat, x) =>
          (heat + padded[y][x] + padded[y + 2][x] + (cells[x - 1] ?? west[y]) + (cells[x + 1] ?? east[y])) / 5,
      ),
    );
  }
  return { top, left, tile };
}
