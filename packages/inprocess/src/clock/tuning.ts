// What a well-tuned library makes of the hardware, beyond what its plans say.

import type { Work } from '@ccl/core/backend';
import type { Network, Tuning } from './network.js';

/** In a larger job, a library gives up pipelines through every rank for ones of logarithmic depth. */
const LONGEST_PIPELINE = 128;

export function tuningOf(work: Work, network: Network): Tuning {
  if (!work.together) return { striped: false, fabricFactor: 1, fillUs: 0 };
  // Full bandwidth takes a pipeline through the ranks, which has to fill first.
  const relays = Math.max(0, Math.min(work.route.members.length, LONGEST_PIPELINE) - 2);
  return {
    striped: true,
    fabricFactor: switchFactorOf(work, network),
    fillUs: relays * network.hardware.fabric.latencyUs,
  };
}

/** A switch that can reduce speeds up an all-reduce that brings several devices' data together. */
function switchFactorOf({ plan, pattern, route }: Work, { hosts, hardware }: Network): number {
  const { bytesPerUs, switchBytesPerUs } = hardware.fabric;
  if (pattern !== 'allReduce' || !switchBytesPerUs) return 1;
  if (!plan.lanes.some(({ steps }) => steps.some(({ from }) => from.length > 2))) return 1;
  const host = hosts[route.members[route.rank]];
  const mates = route.members.filter((member) => hosts[member] === host).length;
  const ownBytesPerUs = (bytesPerUs * mates) / (2 * (mates - 1));
  return Math.min(1, ownBytesPerUs / switchBytesPerUs);
}
