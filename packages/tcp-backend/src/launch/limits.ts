import { readdirSync, readFileSync } from 'node:fs';
import { CclError } from '@ccl/core';

/** One of this process's limits, by its name in /proc, such as `open files`. */
export function limitOn(name: string): number {
  const [, soft] = readFileSync('/proc/self/limits', 'utf8').split(new RegExp(`^Max ${name} +(\\S+)`, 'm'));
  return soft === 'unlimited' ? Infinity : Number(soft);
}

function descriptors(): { open: number; limit: number } | undefined {
  try {
    return { open: readdirSync('/proc/self/fd').length, limit: limitOn('open files') };
  } catch {
    // There is no /proc off Linux.
    return undefined;
  }
}

/** A listener that is out of descriptors drops its callers without a word, so this looks before they come. */
export function checkDescriptors(more: number): void {
  const now = descriptors();
  if (now && now.open + more > now.limit) {
    const problem = `this rank needs ${now.open + more} open files, and may have ${now.limit}`;
    throw new CclError('LIMIT', `${problem}. Raise the limit with \`ulimit -n\`.`);
  }
}
