import type { Backend } from '@ccl/core';
import { CLOSING_CASES } from './closing.js';
import { COLLECTIVE_CASES, LARGE_CASE } from './collectives.js';
import { FAILURE_CASES } from './failures.js';
import { GROUP_CASES } from './groups.js';
import { LIST_CASES } from './lists.js';
import { MATCHING_CASES } from './matching.js';
import { MISUSE_CASES } from './misuse.js';
import { OBJECT_CASES } from './objects.js';
import { RECOVERY_CASES } from './recovery.js';
import { REDUCTION_CASES } from './reductions.js';
import { TRANSFER_CASES } from './transfers.js';
import { WINDOW_CASES } from './windows.js';

/** The backend that {@link conformance} tests, and how hard. */
export interface ConformanceOptions {
  /** It is opened once for each test. If its ranks are processes, each must run the same tests in the same order. */
  readonly backend: Backend;
  /** The size of the job that it opens. Tests that need more ranks are left out; with 5, none is. */
  readonly ranks: number;
  /** The default is 1. */
  readonly seed?: number;
  /** How many random calls the main property makes. The default is 200. */
  readonly runs?: number;
  /** Set it if every send waits for its receive and a standstill is `DEADLOCK`, as on the simulator. */
  readonly detectsDeadlock?: boolean;
  /** Adds the test that needs over 2 GiB. */
  readonly large?: boolean;
}

/** One test, for a runner to name and call. */
export interface ConformanceTest {
  readonly name: string;
  /** Rejects if the backend fails the test. */
  run(): Promise<void>;
}

/**
 * The tests that every backend passes, for any test runner.
 *
 * @example
 * ```ts
 * for (const { name, run } of conformance({ backend: myBackend({ ranks: 5 }), ranks: 5 })) test(name, run);
 * ```
 */
export function conformance(options: ConformanceOptions): ConformanceTest[] {
  const { ranks, seed = 1, runs = 200, detectsDeadlock = false, large = false } = options;
  const backend: Backend = {
    async open() {
      const comms = await options.backend.open();
      if (comms[0]?.size === ranks) return comms;
      await Promise.allSettled(comms.map((comm) => comm.close()));
      throw new Error(`the option ranks is ${ranks}, and the backend opens a job of ${comms[0]?.size ?? 0}`);
    },
  };
  const cases = [
    ...COLLECTIVE_CASES,
    ...(large ? [LARGE_CASE] : []),
    ...REDUCTION_CASES,
    ...LIST_CASES,
    ...OBJECT_CASES,
    ...TRANSFER_CASES,
    ...MATCHING_CASES,
    ...WINDOW_CASES,
    ...GROUP_CASES,
    ...CLOSING_CASES,
    ...FAILURE_CASES,
    ...MISUSE_CASES,
    ...RECOVERY_CASES,
  ];
  return cases
    .filter(({ minRanks = 1 }) => ranks >= minRanks)
    .map(({ name, run }) => ({
      name,
      run: async () => void (await run({ backend, ranks, seed, runs, detectsDeadlock })),
    }));
}
