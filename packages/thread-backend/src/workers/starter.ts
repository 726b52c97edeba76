import type { Report, Task } from './rank.js';

/** Why a worker stopped. `thrown` is set if that was for an error that nothing caught. */
export interface Stop {
  readonly cause: string;
  readonly thrown?: { readonly error: unknown } | undefined;
}

export interface Started {
  /** Resolves once the worker runs no more, for whatever reason. */
  readonly stopped: Promise<Stop>;
  terminate(): void;
}

/** How one kind of runtime starts workers. */
export interface Starter {
  /** Makes a URL of what names the program. */
  locate(program: string): string;
  /** It throws if the task cannot be cloned. */
  start(task: Task, onReport: (report: Report) => void): Started;
}
