import { type Descriptor, describe } from '../backend/descriptor.js';
import { groupBy, ranksText } from '../errors.js';

/** How ranks differ on a call, and who is in the minority. `versions` is in rank order. Undefined if they do not. */
export function disagreementIn(
  versions: ReadonlyMap<number, Descriptor>,
): { text: string; minority: number[] } | undefined {
  const camps = groupBy([...versions.keys()], (rank) => describe(versions.get(rank) as Descriptor));
  if (camps.size < 2) return undefined;
  // Camps are in the order of their lowest ranks, so a tie goes to the lowest rank's.
  const majority = [...camps.values()].reduce((most, camp) => (camp.length > most.length ? camp : most));
  const sides = [...camps].map(([text, camp]) => `${ranksText(camp)} ${camp.length === 1 ? 'has' : 'have'} ${text}`);
  const minority = [...camps.values()].flatMap((camp) => (camp === majority ? [] : camp)).sort((a, b) => a - b);
  return { text: sides.join(', ') + differences([...versions.values()]), minority };
}

const OPTION_NAMES: Partial<Record<keyof Descriptor, string>> = { digest: 'counts', customOp: 'op' };

function differences(descriptors: Descriptor[]): string {
  if (descriptors.some(({ refused }) => refused)) return '';
  const fields = [...new Set(descriptors.flatMap(Object.keys))] as (keyof Descriptor)[];
  const differing = fields.filter((field) => descriptors.some((other) => other[field] !== descriptors[0][field]));
  const names = differing.includes('call') ? ['call'] : differing.map((field) => OPTION_NAMES[field] ?? field);
  return `; they differ in ${[...new Set(names)].join(' and ')}`;
}
