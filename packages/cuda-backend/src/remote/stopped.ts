import { CclError } from '@ccl/core';
import type { Fault } from '@ccl/core/backend';
import { Cancelled } from '../gpu/track.js';
import { faultOf } from '../step.js';

/** A fault on its way up through the lanes. */
export class Stopped {
  constructor(readonly fault: Fault) {}
}

/** What core is to be told of an error in a run. That is nothing if core has failed already, or is about to. */
export function reportOf(error: unknown): Fault | undefined {
  if (error instanceof Stopped) return error.fault;
  // A peer aborts the host link when it fails, and tells core the cause.
  if (error instanceof Cancelled || (error instanceof CclError && error.code === 'ABORTED')) return undefined;
  const isLoss = error instanceof CclError && error.code === 'PEER_LOST';
  return { ...faultOf(error), peer: isLoss ? error.worldRanks[0] : undefined };
}
