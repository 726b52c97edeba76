import { checkInteger, checkTimeout } from '../data/scalars.js';
import type { Settings } from './endpoint.js';

/** The options that every backend takes. */
export interface BackendOptions {
  /** The deadline for start-up and for each call that gives none. The default is 10 minutes. */
  readonly timeoutMs?: number | undefined;
  /** The most that a call allocates for a size that it learns from other ranks. The default is 16 GiB. */
  readonly maxMessageBytes?: number | undefined;
}

/** Checks the options that every backend takes, and fills in their defaults. */
export function settingsOf({ timeoutMs = 600_000, maxMessageBytes = 2 ** 34 }: BackendOptions): Settings {
  return { timeoutMs: checkTimeout(timeoutMs), maxMessageBytes: checkInteger('maxMessageBytes', maxMessageBytes) };
}
