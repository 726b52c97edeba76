import type { Algorithm, Communicator } from '@ccl/core';
import { microsecondsPerCall } from '../bench/timing.js';
import { trialOf } from '../bench/trial.js';
import { median } from '../statistics.js';

/** These only warm up, and find how many calls fill a turn. */
const WARM_UP_ROUNDS = 3;
const ROUNDS = 9;
const TURN_US = 4000;

export interface Runner {
  readonly comm: Communicator;
  readonly algorithm: Algorithm | 'auto';
}

/** Each runner's time as a share of the first's, alike on every rank. They take short turns, since a machine's speed drifts. */
export async function race(runners: readonly Runner[], operation: string, size: number): Promise<number[]> {
  const settings = {
    operation,
    size,
    dtype: 'f32',
    op: 'sum',
    root: 0,
    inPlace: false,
    prepared: false,
    rewrite: false,
  } as const;
  const entrants = [];
  for (const { comm, algorithm } of runners) {
    const { call, countWrong } = await trialOf(comm, { ...settings, algorithm });
    if ((await countWrong()) > 0) throw new Error(`${operation} of ${size} bytes by ${algorithm} gave a wrong result`);
    entrants.push({
      time: (iters: number) => microsecondsPerCall(comm, call, { iters, warmupIters: 1 }),
      iters: 1,
      shares: [] as number[],
    });
  }
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    let first: number | undefined;
    for (const entrant of entrants) {
      const us = await entrant.time(entrant.iters);
      first ??= us;
      if (round < 0) entrant.iters = Math.ceil(TURN_US / us);
      else entrant.shares.push(us / first);
    }
  }
  return entrants.map(({ shares }) => median(shares));
}
