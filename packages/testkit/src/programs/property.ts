import { CclError, type HostDevice, type Program, runSettled } from '@ccl/core';
import { type SimulatorOptions, simulator } from '@ccl/inprocess';
import fc from 'fast-check';
import { type FaultConstraints, type Scenario, scenarios } from './scenarios.js';

/** The options of {@link programProperty}, which include the simulator's. */
export interface ProgramOptions<T> extends Omit<SimulatorOptions, keyof Scenario> {
  /** One number of ranks, or a range. The default is 1 to 8. */
  readonly ranks?: number | { readonly min?: number; readonly max?: number } | undefined;
  /** Which faults to inject. `true` is every kind, and the default is none. */
  readonly faults?: boolean | FaultConstraints | undefined;
  /** Given what the ranks that finished returned, in rank order. It fails the run by throwing or by returning false. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a check may return nothing
  check?(results: T[], scenario: Scenario): boolean | void | Promise<boolean | void>;
}

/** Whether a rank's error is only its own crash, its being left out after a silence, or its never being admitted. */
function isCasualty(rank: number, error: unknown, { ranks, faults }: Scenario): boolean {
  if (rank >= ranks && error instanceof CclError && error.code === 'RENDEZVOUS') return true;
  if (!(error instanceof CclError) || (error.code !== 'PEER_LOST' && error.code !== 'TIMEOUT')) return false;
  return faults.some(({ kind, ...fault }) =>
    kind === 'crash'
      ? 'rank' in fault && fault.rank === rank && error.worldRanks.includes(rank)
      : kind !== 'slow' && kind !== 'slowLink',
  );
}

/**
 * A fast-check property that runs a program on the simulator, over numbers of ranks, schedules and faults. A run fails
 * if a rank throws, leaves a device buffer unfreed, or fails `check`. Only a rank that was crashed may end in an error,
 * and after a stall, a cut or a partition any may end in `PEER_LOST` or `TIMEOUT`. The counterexample is the options
 * with which `simulator()` replays it.
 *
 * @example
 * ```ts
 * await fc.assert(programProperty(train, { faults: { kinds: ['crash'] }, check: (models) => new Set(models).size <= 1 }));
 * ```
 */
export function programProperty<T>(
  program: Program<HostDevice, T>,
  options: ProgramOptions<T> = {},
): fc.IAsyncPropertyWithHooks<[Scenario]> {
  const { ranks = {}, faults = false, check, ...rest } = options;
  const { min = 1, max = Math.max(min, 8) } = typeof ranks === 'number' ? { min: ranks, max: ranks } : ranks;
  const constraints = typeof faults === 'object' ? faults : faults ? {} : { kinds: [] };
  return fc.asyncProperty(scenarios({ min, max }, constraints), async (scenario) => {
    const backend = simulator({ deadlockMs: 5, requireFree: true, ...rest, ...scenario });
    const outcomes = await runSettled(backend, program);
    const errors = outcomes.flatMap((outcome, rank) =>
      outcome.status === 'rejected' && !isCasualty(rank, outcome.reason, scenario) ? [outcome.reason as unknown] : [],
    );
    // A rank that throws is lost to the others, whose errors then say less than its own.
    if (errors.length > 0)
      throw errors.find((error) => (error as CclError | undefined)?.code !== 'PEER_LOST') ?? errors[0];
    return check?.(
      outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : [])),
      scenario,
    );
  });
}
