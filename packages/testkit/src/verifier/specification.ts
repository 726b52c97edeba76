import type { Pattern, Variant } from '@ccl/core/internal';

// What each pattern must compute, on symbols. `3.7` is element 7 of rank 3's input.

export const symbol = (rank: number, index: number) => `${rank}.${index}`;

/** Combines expressions as a step does: split at the largest power of two below their number. */
export function pairwise(terms: readonly string[]): string {
  if (terms.length === 1) return terms[0];
  let split = 1;
  while (2 * split < terms.length) split *= 2;
  return `(${pairwise(terms.slice(0, split))}+${pairwise(terms.slice(split))})`;
}

export const finished = (expression: string) => `finish ${expression}`;

/** The same for every expression that adds the same terms. */
export const inAnyOrder = (expression: string) =>
  expression
    .split(/[ ()+]+/)
    .filter(Boolean)
    .sort()
    .join(' ');

export interface Layout {
  readonly inputLength: number;
  /** For each element of the output, its expression. */
  readonly output: readonly string[];
  /** In place, where input and output start in their one buffer. */
  readonly inPlace?: readonly [number, number];
}

/** One rank's buffers for a call on `count` elements, or on blocks of that many. */
export function specify(
  pattern: Pattern,
  rank: number,
  size: number,
  root: number,
  count: number,
  variant?: Variant,
): Layout {
  const list = (length: number, at: (index: number) => string) => Array.from({ length }, (_, index) => at(index));
  const total = (index: number, ranks = size) => finished(pairwise(list(ranks, (source) => symbol(source, index))));
  const gathered = (first: number) => list(size * count, (i) => symbol(Math.floor(i / count), first + (i % count)));
  const own = rank * count;
  switch (pattern) {
    case 'barrier':
      return { inputLength: 0, output: [] };
    case 'allReduce':
    case 'reduce':
      return pattern === 'reduce' && rank !== root
        ? { inputLength: count, output: [] }
        : { inputLength: count, output: list(count, total), inPlace: [0, 0] };
    case 'broadcast':
      return { inputLength: count, output: list(count, (i) => symbol(root, i)), inPlace: [0, 0] };
    case 'allGather':
    case 'gather':
      return pattern === 'gather' && rank !== root
        ? { inputLength: count, output: [] }
        : { inputLength: count, output: gathered(0), inPlace: [own, 0] };
    case 'reduceScatter':
      return { inputLength: size * count, output: list(count, (i) => total(own + i)), inPlace: [0, own] };
    case 'scatter': {
      const output = list(count, (i) => symbol(root, own + i));
      return rank === root ? { inputLength: size * count, output, inPlace: [0, own] } : { inputLength: 0, output };
    }
    case 'allToAll':
      return { inputLength: size * count, output: gathered(own), inPlace: [0, 0] };
    case 'scan': {
      const ranks = variant === 'exclusive' ? rank : rank + 1;
      return { inputLength: count, output: list(ranks > 0 ? count : 0, (i) => total(i, ranks)), inPlace: [0, 0] };
    }
  }
}
