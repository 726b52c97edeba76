import { median } from '@ccl/cli/internal';
import { type Contender, limit, measure, PEERS, type Setting } from './contenders.js';

/** Microseconds, or ratios, for each case. */
export type Series = readonly number[];

export interface Comparison extends Setting {
  readonly peers: Readonly<Record<string, Series>>;
  readonly limit: Series | undefined;
  /** How many times as fast ccl is as the peer against which that is least. */
  readonly own: Readonly<Record<string, { readonly us: Series; readonly ratios: Series }>>;
}

/** Gloo's reduce-scatter now and then gives a wrong result, so a peer has a second chance. ccl has none. */
function measurePeer(name: string, setting: Setting): Series | undefined {
  try {
    return measure(PEERS[name], setting);
  } catch (error) {
    console.error(`${name} failed, and is run again: ${error}`);
    return measure(PEERS[name], setting);
  }
}

/**
 * Every round runs each peer once, with ccl's `modes` between them, since a machine's speed drifts. A ratio is the
 * median of the rounds' ratios.
 */
export function compare(setting: Setting, modes: Readonly<Record<string, Contender>>, rounds: number): Comparison {
  const order: [string, Contender][] = Object.entries(PEERS);
  Object.entries(modes).forEach((mode, index) => void order.splice(2 * index + 1, 0, mode));
  const runs = new Map<string, Series[]>();
  for (let round = 0; round < rounds; round++) {
    console.error(
      `${setting.operation}, ${setting.ranks} ranks, ${setting.transport}: round ${round + 1} of ${rounds}`,
    );
    for (const [name, contender] of [...(round % 2 === 0 ? order : order.toReversed()), ['limit', limit] as const]) {
      const us = name in PEERS ? measurePeer(name, setting) : measure(contender, setting);
      if (us) runs.set(name, [...(runs.get(name) ?? []), us]);
    }
  }
  const bySize = (value: (size: number) => number) => setting.cases.map((_, size) => value(size));
  const samples = (name: string, size: number) => (runs.get(name) ?? []).map((run) => run[size]);
  const medians = (name: string) => bySize((size) => median(samples(name, size)));
  const peers = Object.keys(PEERS).filter((name) => runs.has(name));
  const ratio = (peer: string, mode: string, size: number) =>
    median(samples(peer, size).map((us, round) => us / samples(mode, size)[round]));
  const ratios = (mode: string) => bySize((size) => Math.min(...peers.map((peer) => ratio(peer, mode, size))));
  return {
    ...setting,
    peers: Object.fromEntries(peers.map((name) => [name, medians(name)])),
    limit: runs.has('limit') ? medians('limit') : undefined,
    own: Object.fromEntries(
      Object.keys(modes)
        .filter((mode) => runs.has(mode))
        .map((mode) => [mode, { us: medians(mode), ratios: ratios(mode) }]),
    ),
  };
}
