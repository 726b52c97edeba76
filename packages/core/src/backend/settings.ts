import { checkInteger, checkTimeout } from '../data/scalars.js';
import type { Endpoint, Settings } from './endpoint.js';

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

/** `Endpoint.after` in real time. */
export function afterRealTime(ms: number, fire: () => void): () => void {
  const timer = setTimeout(fire, ms);
  return () => clearTimeout(timer);
}

/** The longest wait that one timer can hold. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** `Endpoint.after` for a wait of any length, `Infinity` included. */
export function afterAnyTime(clock: Pick<Endpoint, 'after'>, ms: number, fire: () => void): () => void {
  let stop = clock.after(Math.min(ms, LONGEST_TIMER_MS), () => {
    if (ms > LONGEST_TIMER_MS) stop = afterAnyTime(clock, ms - LONGEST_TIMER_MS, fire);
    else fire();
  });
  return () => stop();
}
