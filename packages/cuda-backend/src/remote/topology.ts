import type { Topology } from '@ccl/core/backend';

type CostOf = NonNullable<Topology['costOf']>;

/** Containers are hosts of their own to the host link. Those whose ranks open each other's memory are one here. */
export function joinedHosts(hosts: readonly number[], ipc: readonly (readonly boolean[])[]): number[] {
  let joined = [...hosts];
  for (const [a, row] of ipc.entries()) {
    for (const [b, shares] of row.entries()) {
      const [kept, dropped] = [joined[a], joined[b]];
      if (shares && kept !== dropped) joined = joined.map((host) => (host === dropped ? kept : host));
    }
  }
  return joined;
}

/**
 * A launch costs more than a message, so the rules for host memory do not hold. On one host the direct plans take the
 * fewest launches, and the divided all-reduce moves no more than a ring. Across hosts, each host combines first.
 */
export const costOf: CostOf = ({ pattern, topology: { hosts } }, { algorithm, divide, runLength }) => {
  const isAmongAll = ['allReduce', 'allGather', 'reduceScatter'].includes(pattern);
  if (hosts.every((host) => host === hosts[0])) {
    if (!isAmongAll && pattern !== 'allToAll') return undefined;
    return algorithm === 'direct' && divide === (pattern === 'allReduce') ? 0 : 1;
  }
  const runsAreHosts = runLength > 1 && hosts.every((host, rank) => host === hosts[rank - (rank % runLength)]);
  return isAmongAll && runsAreHosts ? Number(algorithm !== 'hierarchical') : undefined;
};
