import type { DType } from '../data/dtype.js';
import { ANY, ANY_TAG } from './transfer.js';

/**
 * What a transfer carries, or would take: a buffer, one with a shape, or an object. A receive may also take a buffer that
 * is shorter than its own, or only look at any message.
 */
export const KINDS = ['buffer', 'array', 'object', 'partial', 'probe'] as const;

export type Kind = (typeof KINDS)[number];

const SUFFIXES = { array: 'Array', object: 'Object' };

export function callText(isSend: boolean, kind: Kind, dtype: DType | undefined, count: number, rest: string): string {
  const name =
    kind === 'probe'
      ? kind
      : (isSend ? 'send' : 'recv') + (kind === 'array' || kind === 'object' ? SUFFIXES[kind] : '');
  const elements = dtype && kind !== 'object' ? `${dtype} × ${kind === 'partial' ? 'at most ' : ''}${count}, ` : '';
  return `${name}(${elements}${rest})`;
}

export const tagText = (tag: number): string => `tag ${tag === ANY_TAG ? 'any' : tag}`;

export const addressText = (isSend: boolean, peer: number | null, tag: number): string =>
  `${isSend ? 'to' : 'from'} ${peer === ANY ? 'any' : peer}, ${tagText(tag)}`;
