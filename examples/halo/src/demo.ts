import type { Communicator } from '@ccl/core';
import { diffuse } from './halo.js';

/** Lets one unit of heat spread from the middle, for too few steps to reach the rim. */
export async function demo(comm: Communicator) {
  const { top, left, tile } = await diffuse(comm, 128, 60, (y, x) => (y === 64 && x === 64 ? 1 : 0));
  return { top, left, heat: tile.flatMap((cells) => [...cells]).reduce((sum, heat) => sum + heat) };
}
