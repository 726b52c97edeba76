import type { Fault } from '@ccl/inprocess';
import fc from 'fast-check';

/** Options for `simulator()` that replay one run. */
export interface Scenario {
  readonly ranks: number;
  readonly schedule: readonly number[];
  readonly faults: readonly Fault[];
}

/** Bounds on what {@link faults} draws. */
export interface FaultConstraints {
  /** The default is every kind. */
  readonly kinds?: readonly Fault['kind'][] | undefined;
  /** The default is 2. */
  readonly maxFaults?: number | undefined;
  /** The last call of a rank at which one may strike. The default is 8. */
  readonly maxCall?: number | undefined;
  /** Whether a crashed rank may come back, as a newcomer for `grow`. The default is that it may not. */
  readonly returns?: boolean | undefined;
}

const KINDS: readonly Fault['kind'][] = ['crash', 'stall', 'slow', 'slowLink', 'cut', 'partition'];

/** Schedules for the simulator. They shrink toward first come, first served. */
export function schedules({ maxLength = 100 }: { readonly maxLength?: number } = {}): fc.Arbitrary<number[]> {
  // Zeros at the end change nothing.
  return fc
    .array(fc.nat(11), { maxLength, size: 'max' })
    .map((picks) => picks.slice(0, picks.findLastIndex((pick) => pick > 0) + 1));
}

/** Faults that are yet to be fitted to a number of ranks, so that the two can shrink apart. */
function faultsFor(constraints: FaultConstraints, mostRanks: number): fc.Arbitrary<(ranks: number) => Fault[]> {
  const { kinds = KINDS, maxFaults = 2, maxCall = 8, returns } = constraints;
  if (kinds.length === 0) return fc.constant(() => []);
  const sketch = fc.record({
    kind: fc.constantFrom(...kinds),
    first: fc.nat(mostRanks - 1),
    more: fc.array(fc.nat(mostRanks - 1), { maxLength: mostRanks >> 1 }),
    call: fc.nat(maxCall),
    step: fc.nat(3 * mostRanks),
    // Long enough to pass unnoticed, to be asked about, and to be given up on.
    ms: fc.constantFrom(undefined, 1, 2000, 60_000),
    delayMs: fc.integer({ min: 1, max: 100 }),
    ...(returns && { returnsAfter: fc.option(fc.nat(maxCall * mostRanks), { nil: undefined }) }),
  });
  return fc.array(sketch, { maxLength: maxFaults }).map(
    (sketches) => (size) =>
      sketches.flatMap(({ kind, first, more, call, step, ms, delayMs, returnsAfter }): Fault[] => {
        const rank = first % size;
        const pair = [rank, (rank + 1 + ((more[0] ?? 0) % (size - 1))) % size] as const;
        const [moment, lasting] = [step > 0 ? { call, step } : { call }, ms && { ms }];
        if (kind === 'crash') return [{ kind, rank, ...moment, ...(returnsAfter !== undefined && { returnsAfter }) }];
        if (kind === 'stall') return [{ kind, rank, ...moment, ...lasting }];
        if (kind === 'slow') return [{ kind, rank, ...moment, delayMs }];
        if (size === 1) return [];
        if (kind === 'slowLink') return [{ kind, ranks: pair, ...moment, delayMs }];
        if (kind === 'cut') return [{ kind, ranks: pair, ...moment, ...lasting }];
        return [{ kind, ranks: [...new Set([rank, ...more.map((other) => other % size)])], ...moment, ...lasting }];
      }),
  );
}

/**
 * Lists of faults for a simulator of `ranks`. They shrink toward none, and toward the first rank, call and step.
 *
 * @example
 * ```ts
 * fc.asyncProperty(schedules(), faults({ ranks: 4, kinds: ['crash'] }), (schedule, faults) =>
 *   runSettled(simulator({ ranks: 4, schedule, faults }), program).then(check),
 * );
 * ```
 */
export function faults(constraints: FaultConstraints & { readonly ranks: number }): fc.Arbitrary<Fault[]> {
  return faultsFor(constraints, constraints.ranks).map((fit) => fit(constraints.ranks));
}

export function scenarios(ranks: { min: number; max: number }, constraints: FaultConstraints): fc.Arbitrary<Scenario> {
  return fc
    .tuple(fc.integer(ranks), faultsFor(constraints, ranks.max), schedules())
    .map(([size, fit, schedule]) => ({ ranks: size, schedule, faults: fit(size) }));
}
