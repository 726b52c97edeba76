import type { Fault } from '@ccl/core/backend';

/** An IPC handle is for a whole allocation, and a multiple of 2 MiB shares its pages with no other. */
export const TILE_BYTES = 2 << 20;

/** A fault on its way up through the lanes. There is none if another call has stopped this one. */
export class Stopped {
  constructor(readonly fault: Fault | undefined) {}
}
