import { lookupIn } from '../lookup.js';
import { blockTable, evenParts, stridedParts } from './blocks.js';
import type { Block } from './plan.js';

/** Every {@link Pattern}. */
export const PATTERNS = [
  'allReduce',
  'reduce',
  'broadcast',
  'allGather',
  'reduceScatter',
  'gather',
  'scatter',
  'allToAll',
  'barrier',
  'scan',
] as const;

/** The patterns of movement that plans are made for. Calls with uneven counts use the same ones. */
export type Pattern = (typeof PATTERNS)[number];

/**
 * A scan that leaves out the rank's own value, or an all-to-all whose output is its input. The second sends and receives
 * what any all-to-all does, so each rank may choose it for itself.
 */
export type Variant = 'exclusive' | 'inPlace';

/** Which buffers of a pattern hold a block for each rank, and what else it takes. */
export interface PatternTraits {
  /** Its index in {@link PATTERNS}. */
  readonly code: number;
  readonly divided: 'input' | 'output' | 'both' | undefined;
  readonly reduces: boolean;
  /** The buffer that only the root has, or `'none'` if it has a root all the same. */
  readonly rootOnly: 'input' | 'output' | 'none' | undefined;
}

const traits = (pattern: Pattern, { divided, reduces = false, rootOnly }: Partial<PatternTraits>): PatternTraits => ({
  code: PATTERNS.indexOf(pattern),
  divided,
  reduces,
  rootOnly,
});

const PATTERN_TRAITS: Record<Pattern, PatternTraits> = {
  allReduce: traits('allReduce', { reduces: true }),
  reduce: traits('reduce', { reduces: true, rootOnly: 'output' }),
  broadcast: traits('broadcast', { rootOnly: 'none' }),
  allGather: traits('allGather', { divided: 'output' }),
  reduceScatter: traits('reduceScatter', { divided: 'input', reduces: true }),
  gather: traits('gather', { divided: 'output', rootOnly: 'output' }),
  scatter: traits('scatter', { divided: 'input', rootOnly: 'input' }),
  allToAll: traits('allToAll', { divided: 'both' }),
  barrier: traits('barrier', {}),
  scan: traits('scan', { reduces: true }),
};

export const patternTraits = lookupIn(PATTERN_TRAITS);

export function isPattern(name: unknown): name is Pattern {
  return typeof name === 'string' && Object.hasOwn(PATTERN_TRAITS, name);
}

export const isReduction = (pattern: Pattern): boolean => patternTraits(pattern).reduces;
export const hasRoot = (pattern: Pattern): boolean => patternTraits(pattern).rootOnly !== undefined;

/** The block table of a call on `count` elements, or on blocks of that many. No record of `width` is cut. */
export function blocksFor(pattern: Pattern, count: number, size: number, stride = count, width = 1): Block[] {
  if (pattern === 'allReduce') return blockTable(count, evenParts(count, size, width));
  return blockTable(count, patternTraits(pattern).divided && stridedParts(count, stride, size));
}
