// The wave equation on a grid, whose rows are divided among the ranks.

import { CclError, type Communicator } from '@ccl/core';

export const [WIDTH, HEIGHT] = [480, 270];
const STEPS_PER_FRAME = 3;
const [WALL_X, SLIT_OFFSET, SLIT_RADIUS] = [90, 28, 4];
/** Near the edges the water is damped, so that waves do not come back. */
const BEACH = 24;

export interface Frame {
  readonly heights: Float32Array;
  /** How many rows each rank has computed. */
  readonly rows: readonly number[];
  readonly energy: number;
}

/** What rank 0 has, and the others do not. */
export interface Viewer {
  /** Resolves when the next frame is wanted, with where a drop falls if one does. */
  next(): Promise<readonly [x: number, y: number] | 'calm' | 'stop'>;
  show(frame: Frame): void;
}

const isWall = (x: number, y: number) =>
  Math.abs(x - WALL_X) < 2 && Math.abs(Math.abs(y - HEIGHT / 2) - SLIT_OFFSET) > SLIT_RADIUS;

function keptAt(x: number, y: number): number {
  const depth = Math.max(0, BEACH - Math.min(x, y, WIDTH - 1 - x, HEIGHT - 1 - y));
  return isWall(x, y) ? 0 : 0.9997 - 0.15 * (depth / BEACH) ** 2;
}

/** One rank's rows, with a row of its neighbours' above and below. */
class Band {
  now: Float32Array;
  private before: Float32Array;
  private readonly kept: Float32Array;
  private readonly top: number;
  private readonly rows: number;
  private time = 0;

  constructor(private readonly comm: Communicator) {
    const topOf = (rank: number) => Math.floor((rank * HEIGHT) / comm.size);
    this.top = topOf(comm.rank);
    this.rows = topOf(comm.rank + 1) - this.top;
    [this.now, this.before] = [0, 1].map(() => new Float32Array((this.rows + 2) * WIDTH));
    this.kept = this.now.map((_, cell) => keptAt(cell % WIDTH, this.top - 1 + Math.floor(cell / WIDTH)));
  }

  get own(): Float32Array {
    return this.now.subarray(WIDTH, -WIDTH);
  }

  drop(x: number, y: number): void {
    for (let row = 1; row <= this.rows; row++)
      for (let column = Math.max(1, x - 9); column < Math.min(WIDTH - 1, x + 10); column++) {
        const lift = 3 * Math.max(0, 1 - ((column - x) ** 2 + (this.top + row - 1 - y) ** 2) / 40) ** 2;
        this.now[row * WIDTH + column] += lift;
        this.before[row * WIDTH + column] += lift;
      }
  }

  async step(): Promise<void> {
    const { comm, now, before, kept, rows } = this;
    const row = (index: number) => now.subarray(index * WIDTH, (index + 1) * WIDTH);
    const trade = (peer: number, edge: number, halo: number) =>
      peer < 0 || peer === comm.size
        ? []
        : [
            { send: row(edge), to: peer },
            { recv: row(halo), from: peer },
          ];
    await comm.batch([...trade(comm.rank - 1, 1, 0), ...trade(comm.rank + 1, rows, rows + 1)]);
    const push = 0.25 * Math.sin(0.25 * this.time++);
    for (let start = WIDTH; start <= rows * WIDTH; start += WIDTH) {
      for (let at = start + 1; at < start + WIDTH - 1; at++) {
        const around = now[at - 1] + now[at + 1] + now[at - WIDTH] + now[at + WIDTH];
        before[at] = kept[at] * (now[at] * 0.4 + around * 0.4 - before[at]);
      }
      before[start + BEACH] += push;
    }
    [this.now, this.before] = [before, now];
  }
}

async function animate(comm: Communicator, viewer: Viewer | undefined): Promise<void> {
  const band = new Band(comm);
  for (;;) {
    const order = await comm.broadcastObject(await viewer?.next());
    if (order === 'stop') return;
    if (Array.isArray(order)) band.drop(order[0], order[1]);
    for (let step = 0; step < STEPS_PER_FRAME; step++) await band.step();
    const [{ output: heights, counts: rows }, { output: sums }] = await Promise.all([
      comm.gatherV(band.own, { rowLength: WIDTH }),
      comm.reduce(Float64Array.of(band.own.reduce((sum, height) => sum + height * height, 0))),
    ]);
    viewer?.show({ heights, rows, energy: sums[0] });
  }
}

/** What every rank runs. When one is lost, the others share its rows and start again from calm water. */
export async function ripple(comm: Communicator, viewer?: Viewer): Promise<void> {
  try {
    await animate(comm, viewer);
  } catch (error) {
    if (!(error instanceof CclError && error.code === 'PEER_LOST')) throw error;
    await ripple(await comm.shrink(), viewer);
  }
}
