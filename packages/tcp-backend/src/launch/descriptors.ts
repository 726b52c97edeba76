import { readdirSync, readFileSync } from 'node:fs';
import { CclError } from '@ccl/core';

function descriptors(): { open: number; limit: number } | undefined {
  try {
    const [, limit] = readFileSync('/proc/self/limits', 'utf8').split(/^Max open files\s+(\S+)/m);
    return { open: readdirSync('/proc/self/fd').length, limit: Number(limit) };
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
