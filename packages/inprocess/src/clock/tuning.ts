// What a well-tuned library makes of the hardware, beyond what its plans say.

import type { Work } from '@ccl/core/backend';
import { elementBytes, part, patternTraits, WHOLE } from '@ccl/core/internal';
import { type Network, protocolOf, type Tuning } from './network.js';

/** In a larger job, a library gives up pipelines through every rank for ones of logarithmic depth. */
const LONGEST_PIPELINE = 128;

export function tuningOf(work: Work, network: Network): Tuning {
  if (!work.together) return { protocol: undefined, striped: false, fabricFactor: 1, fillUs: 0 };
  // Full bandwidth takes a pipeline through the ranks, which has to fill first.
  const relays = Math.max(0, Math.min(work.route.members.length, LONGEST_PIPELINE) - 2);
  return {
    protocol: collectiveProtocolOf(work, network),
    striped: true,
    fabricFactor: switchFactorOf(work, network),
    fillUs: relays * network.hardware.fabric.latencyUs,
  };
}

function collectiveProtocolOf({ pattern, blocks, dtype, route: { members } }: Work, { hosts, hardware }: Network) {
  if (hardware.fabric.protocols.length + hardware.network.protocols.length === 0) return undefined;
  const isRemote = members.some((member) => hosts[member] !== hosts[members[0]]);
  const length =
    pattern && patternTraits(pattern).divided
      ? members.reduce((sum, _, rank) => sum + (blocks[part(rank)]?.length ?? 0), 0)
      : (blocks[WHOLE]?.length ?? 0);
  return protocolOf(isRemote ? hardware.network : hardware.fabric, pattern, length * elementBytes(dtype));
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
