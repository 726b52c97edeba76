import type { Backend, HostDevice } from '@ccl/core';
import {
  type BackendOptions,
  checkInteger,
  communicatorOf,
  invalid,
  LONGEST_TIMER_MS,
  readOptions,
  settingsOf,
} from '@ccl/core/backend';
import { Cluster } from './cluster.js';
import { SimulatedEndpoint } from './endpoint.js';

const MAX_RANKS = 65_536;

export interface SimulatorOptions extends BackendOptions {
  readonly ranks: number;
  /** Integers that pick the interleaving of the ranks' steps. Empty, the default, is first come, first served. */
  readonly schedule?: readonly number[] | undefined;
  /**
   * How long every rank must wait, with nothing moving, before that is a `DEADLOCK`. The default is 100. Raise it for
   * programs that overlap calls with I/O.
   */
  readonly deadlockMs?: number | undefined;
}

/**
 * Simulated devices in this process. Each runs the plans that real backends run, step by step, on its own memory.
 * A send finishes only when it is matched, and a collective only once all ranks have issued it, so calls in an order
 * that could hang do so at any size, and are reported.
 *
 * @example
 * ```ts
 * await run(simulator({ ranks: 8 }), (comm) => comm.allReduce(Float32Array.of(comm.rank)));
 * ```
 */
export function simulator(options: SimulatorOptions): Backend<HostDevice> {
  return {
    async open() {
      const given = readOptions(options, ['ranks', 'schedule', 'deadlockMs', 'timeoutMs', 'maxMessageBytes']);
      const { ranks, schedule = [], deadlockMs = 100 } = given;
      const size = checkInteger('ranks', ranks, 1, MAX_RANKS);
      if (!Array.isArray(schedule) || !schedule.every(Number.isSafeInteger)) {
        throw invalid('schedule', 'a list of integers', schedule);
      }
      const cluster = new Cluster({
        size,
        settings: settingsOf(given),
        schedule: [...schedule],
        deadlockMs: deadlockMs === Infinity ? deadlockMs : checkInteger('deadlockMs', deadlockMs, 0, LONGEST_TIMER_MS),
      });
      return Array.from({ length: size }, (_, rank) => communicatorOf(new SimulatedEndpoint(cluster, rank)));
    },
  };
}
