import type { Communicator } from '@ccl/core';
import { invalid } from '@ccl/core/internal';
import type { TimeSpent } from './time-sheet.js';

/** A rank's time, in milliseconds. */
export interface Clock {
  /** On the simulator, virtual time since the job began. Elsewhere, `performance.now()`. */
  now(): number;
  /** On the simulator, keeps the rank's device busy for this long, while its calls go on. Elsewhere it does nothing. */
  compute(ms: number): Promise<void>;
  /** On the simulator, where this rank's modelled time has gone so far. Elsewhere it is undefined. */
  spent(): TimeSpent | undefined;
}

/** The key of a simulated device's clock. A `WeakMap` would keep whole jobs from being collected young. */
export const CLOCK = Symbol('clock');

const REAL: Clock = { now: () => performance.now(), compute: async () => {}, spent: () => undefined };

/**
 * Lets a program charge and read virtual time, and still run on any backend.
 *
 * @example
 * ```ts
 * const clock = clockOf(comm);
 * await Promise.all([comm.allReduce(gradient), clock.compute(2)]);
 * console.log(clock.now()); // the longer of the two
 * ```
 */
export function clockOf(comm: Pick<Communicator, 'device'>): Clock {
  if (typeof comm?.device !== 'object') throw invalid('comm', 'a communicator', comm);
  return (comm.device as { [CLOCK]?: Clock })[CLOCK] ?? REAL;
}
