// A whole program as data, and the model that says what its ranks may see.

import type { ErrorCode } from '@ccl/core';
import fc from 'fast-check';
import { pick, STEPS, someRanks } from './steps.js';

/** Besides the calls: making and closing communicators, and calls that fail alone and leave the job healthy. */
const OTHER_KINDS = ['derive', 'close', 'agree', 'refused', 'unanswered'] as const;
const KINDS = [...(Object.keys(STEPS) as (keyof typeof STEPS)[]), 'collective', 'derive', ...OTHER_KINDS] as const;

/** What one rank may do wrong at one line, and the errors that any rank may then see. */
export const FAULTS = {
  'another count': ['MISMATCH'],
  // The others may have closed before they hear of it.
  'an extra call': ['MISMATCH', 'PEER_LOST'],
  'a wrong argument': ['MISMATCH'],
  'a short deadline': ['TIMEOUT', 'ABORTED'],
  'a signal': ['ABORTED'],
  'an abort': ['ABORTED'],
  'an early close': ['PEER_LOST', 'CLOSED', 'ABORTED'],
  'an early end': ['PEER_LOST', 'CLOSED'],
} satisfies Record<string, ErrorCode[]>;

export type FaultKind = keyof typeof FAULTS;

export interface Script {
  readonly lines: readonly { readonly kind: (typeof KINDS)[number]; readonly seed: number }[];
  readonly fault: { readonly kind: FaultKind; readonly seed: number } | undefined;
}

export function scripts(): fc.Arbitrary<Script> {
  const seed = fc.noBias(fc.nat(2 ** 20));
  const fault = fc.record({ kind: fc.noBias(fc.constantFrom(...(Object.keys(FAULTS) as FaultKind[]))), seed });
  return fc.record({
    lines: fc.array(fc.record({ kind: fc.noBias(fc.constantFrom(...KINDS)), seed }), {
      minLength: 1,
      maxLength: 24,
      size: 'max',
    }),
    fault: fc.option(fault, { nil: undefined, freq: 3 }),
  });
}

/** A communicator of the script. The first is the one that the job was opened with. */
export interface Group {
  readonly parent: Group | undefined;
  /** Its members, by their ranks in its parent and in the job. */
  readonly ranks: readonly number[];
  readonly members: readonly number[];
}

/** A line, with all that follows from the lines before it. */
export interface Line {
  readonly kind: Script['lines'][number]['kind'];
  readonly seed: number;
  readonly group: Group;
  readonly isClosed: boolean;
  /** What a `derive` makes. */
  readonly made: Group | undefined;
  readonly fault: { readonly kind: FaultKind; readonly rank: number } | undefined;
}

export const isWithin = (group: Group | undefined, outer: Group): boolean =>
  group !== undefined && (group === outer || isWithin(group.parent, outer));

export function resolve({ lines, fault }: Script, size: number): { root: Group; lines: Line[] } {
  const all = [...new Array(size).keys()];
  const root: Group = { parent: undefined, ranks: all, members: all };
  const [groups, closed] = [[root], [] as Group[]];
  const resolved = lines.map(({ kind, seed }): Line => {
    const choices = kind === 'agree' ? [root] : kind === 'close' && groups.length > 1 ? groups.slice(1) : groups;
    const group = choices[pick(choices.length, seed, 7)];
    const isClosed = closed.some((each) => isWithin(group, each));
    const ranks = someRanks(group.members.length, seed);
    const made =
      kind === 'derive' && !isClosed
        ? { parent: group, ranks, members: ranks.map((rank) => group.members[rank]) }
        : undefined;
    if (made) groups.push(made);
    if (kind === 'close' && group !== root) closed.push(group);
    return {
      kind: kind === 'close' && group === root ? 'barrier' : kind,
      seed,
      group,
      isClosed,
      made,
      fault: undefined,
    };
  });
  const exposed = resolved.filter(
    ({ kind, group, isClosed }) => (kind in STEPS || kind === 'derive') && !isClosed && group.members.length > 1,
  );
  const struck = fault && exposed[pick(exposed.length, fault.seed)];
  if (!struck) return { root, lines: resolved };
  const rank = struck.group.members[pick(struck.group.members.length, fault.seed, 1)];
  return { root, lines: resolved.with(resolved.indexOf(struck), { ...struck, fault: { kind: fault.kind, rank } }) };
}
