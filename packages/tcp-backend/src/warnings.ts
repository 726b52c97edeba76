import { printable } from '@ccl/core/internal';

/** What this process has been warned of. */
export const warnings = new Set<string>();

/** Prints a text the first time that it is given. Node's own flags and `'warning'` event apply to it. */
export function warnOnce(text: string): void {
  if (warnings.size < warnings.add(text).size) process.emitWarning(printable(text), 'CclWarning');
}
