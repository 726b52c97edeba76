import { codesOf } from '../lookup.js';
import type { Pattern, Variant } from '../plan/pattern.js';
import type { Plan } from '../plan/plan.js';

/** Every {@link Algorithm}. The wire format stores one as its index here, so new ones go at the end. */
export const ALGORITHMS = ['direct', 'ring', 'tree', 'butterfly', 'hierarchical'] as const;

/** A way to carry out a collective. All but `'ring'` give the same bits. */
export type Algorithm = (typeof ALGORITHMS)[number];

export const algorithmCode = codesOf(ALGORITHMS);

/** All that an algorithm knows. */
export interface Position {
  readonly rank: number;
  readonly size: number;
  readonly root: number;
  /** Whether to give each rank a part of the buffer to reduce, which takes a round more and sends less. */
  readonly divide: boolean;
  /** A power of two: ranks that share `floor(rank / runLength)` are close to each other. */
  readonly runLength: number;
  readonly variant?: Variant | undefined;
}

/** An algorithm: for each pattern that it supports, a pure function that gives one rank's plan. */
export type Planners = Partial<Record<Pattern, (at: Position) => Plan>>;
