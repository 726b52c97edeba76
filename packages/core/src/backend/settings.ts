import { checkInteger, checkTimeout } from '../data/scalars.js';
import { invalid } from '../errors.js';
import { variable } from '../runtime.js';
import type { Settings } from './endpoint.js';

/** The options that every backend takes. */
export interface BackendOptions {
  /** The deadline for start-up and for each call that gives none. The default is 10 minutes. */
  readonly timeoutMs?: number | undefined;
  /** The most that a call allocates for a size that it learns from other ranks. The default is 16 GiB. */
  readonly maxMessageBytes?: number | undefined;
}

/** How long a call may wait before a rank reports what the job is doing. */
export function stallMs(): number {
  const text = variable('CCL_STALL_MS') ?? '60000';
  if (!/^(\d+|inf(inity)?)$/i.test(text))
    throw invalid('CCL_STALL_MS', 'a whole number of milliseconds, or 0 for never', text);
  return Number(text) || Infinity;
}

/** Checks the options that every backend takes, and fills in their defaults. */
export function settingsOf({ timeoutMs = 600_000, maxMessageBytes = 2 ** 34 }: BackendOptions): Settings {
  // A wrong variable is refused before a backend has opened anything.
  stallMs();
  return { timeoutMs: checkTimeout(timeoutMs), maxMessageBytes: checkInteger('maxMessageBytes', maxMessageBytes) };
}
