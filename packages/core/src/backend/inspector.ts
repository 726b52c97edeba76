import type { DType } from '../data/dtype.js';
import type { Memory } from '../data/memory.js';
import type { Route } from '../plan/work.js';
import type { CallEvent } from './call-event.js';

export interface Region {
  readonly memory: Memory;
  readonly dtype: DType;
}

/** The parts of the caller's buffers that a call uses. */
export interface Footprint {
  readonly reads: readonly Region[];
  readonly writes: readonly Region[];
  /** Whether what it writes may overlap itself. What it reads may always be what it writes. */
  readonly inPlace?: boolean;
}

/**
 * Watches over one rank's program, on a backend that is made to find its bugs. Core then writes to the caller's buffers
 * only through plans, so that they can be hidden at all other times.
 */
export interface Inspector {
  /** Told that the program has just called `callee`, so that the place can be noted. */
  enter(callee: unknown): void;
  /** Told of each call as it is issued, before it has sent anything, and again when it ends. */
  observe(call: CallEvent, route: Route): void;
  /** Gives a call its buffers until it settles. It throws in place of calling `issue` if they are not free. */
  hold<T>(footprint: Footprint, issue: () => Promise<T>): Promise<T>;
  /** Like `hold`, for a start-up rank's access to this rank's window. */
  admit(origin: number, footprint: Footprint, serve: () => Promise<void>): Promise<void>;
}
