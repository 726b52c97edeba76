import type { Fault, Ordering, Orderings } from '@ccl/core/backend';
import type { Gpu } from './gpu.js';

/** What was on a caller's stream when a call was issued. */
export class StreamOrdering implements Ordering {
  readonly event: bigint;

  constructor(
    readonly gpu: Gpu,
    readonly stream: bigint,
    readonly onEnqueued: ((end: Promise<Fault | undefined>) => void) | undefined,
  ) {
    this.event = gpu.record(stream);
  }

  release(): void {
    this.gpu.recycle(this.event);
  }
}

export const streamsOf = (orderings: Orderings | undefined): StreamOrdering[] =>
  orderings?.filter((ordering) => ordering instanceof StreamOrdering) ?? [];

/** Whether every call that some work is part of has asked to resolve once that is enqueued. */
export const settlesEarly = (orderings: Orderings | undefined): boolean =>
  orderings?.every((ordering) => ordering instanceof StreamOrdering && ordering.onEnqueued) ?? false;
