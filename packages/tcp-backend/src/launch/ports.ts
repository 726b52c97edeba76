import { invalid } from '@ccl/core/internal';
import type { Environment } from './environment.js';

/** The ports that `CCL_PORTS` lets a rank listen on, in ascending order, or undefined for any. */
export function portsIn(env: Environment): number[] | undefined {
  const text = env.text('CCL_PORTS');
  if (text === undefined) return undefined;
  const isAllowed = new Uint8Array(2 ** 16);
  for (const range of text.replaceAll(/\s*(?:[-–:]|\.\.)\s*/g, '-').split(/\s*,\s*|\s+/)) {
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(range) ?? [];
    const [from, to] = [Number(first), Number(last)];
    if (!(from >= 1 && from <= to && to < isAllowed.length))
      throw invalid('CCL_PORTS', 'ports from 1 to 65535, as in 30000-30100 or 30000-30003,31000', text);
    isAllowed.fill(1, from, to + 1);
  }
  return [...isAllowed.keys()].filter((port) => isAllowed[port]);
}
