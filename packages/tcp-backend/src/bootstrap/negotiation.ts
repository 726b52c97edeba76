import { CclError } from '@ccl/core';
import { ranksText } from '@ccl/core/internal';
import type { EngineName, Transport } from '../launch/config.js';
import { startUpError } from '../launch/environment.js';
import type { Machine } from '../launch/machine.js';

// Every rank decides these from the same facts, so all come to the same choice or the same error.

/** Goes up whenever ranks of one release could no longer work with those of the one before. The first release has none. */
export const PROTOCOL = 4;

/** What a rank asks for, and what it has. */
export interface Wishes {
  readonly protocol?: number | undefined;
  readonly engine: EngineName;
  readonly transport: Transport;
  readonly tls: boolean;
  /** Why it has no native engine. */
  readonly noAddon?: string | undefined;
  readonly isLinux?: boolean | undefined;
  readonly machine: Machine;
}

/** The one value other than `'auto'` that ranks ask for, if any does. */
function demanded<K extends 'engine' | 'transport' | 'tls'>(all: readonly Wishes[], setting: K): Wishes[K] | 'auto' {
  const asked = [...new Set(all.map((wishes) => wishes[setting]))].filter((value) => value !== 'auto');
  if (asked.length <= 1) return asked[0] ?? 'auto';
  const ranksFor = (value: Wishes[K]) => [...all.keys()].filter((rank) => all[rank][setting] === value);
  const sides = asked.map((value) => `${value} on ${ranksText(ranksFor(value))}`).join(', ');
  throw startUpError(
    `the ranks' ${setting} settings differ: ${sides}. Set CCL_${setting.toUpperCase()} alike on all.`,
    ranksFor(asked[1]),
  );
}

export function checkSameProtocol(all: readonly Wishes[]): void {
  const others = [...all.keys()].filter((rank) => all[rank].protocol !== PROTOCOL);
  if (others.length === 0) return;
  const own = [...all.keys()].filter((rank) => !others.includes(rank));
  const sides = `the release of ccl on ${ranksText(others)} cannot work with that on ${ranksText(own)}`;
  throw startUpError(`${sides}. Install the same release for every rank.`, others);
}

const unavailable = (message: string, ranks: number[] = []) => new CclError('UNAVAILABLE', message, { ranks });

/** Ranks that share a network stack are on one host as a user sees it, but cannot open each other's memory. */
function pidNamespaceText(all: readonly Wishes[]): string | undefined {
  const firstOn = new Map(all.map(({ machine }, rank) => [machine.network, rank] as const).reverse());
  const neighbourOf = (rank: number) => firstOn.get(all[rank].machine.network) as number;
  const apart = [...all.keys()].filter(
    (rank) => all[rank].machine.network && all[rank].machine.host !== all[neighbourOf(rank)].machine.host,
  );
  if (apart.length === 0) return undefined;
  const fix = "Give a host's ranks one PID namespace, as Docker's --pid and a pod's shareProcessNamespace do.";
  return `another PID namespace than that of rank ${neighbourOf(apart[0])} holds ${ranksText(apart)}. ${fix}`;
}

export function agreeOnEngine(all: readonly Wishes[]): { native: boolean; transport: Transport } {
  demanded(all, 'tls');
  const [engine, transport] = [demanded(all, 'engine'), demanded(all, 'transport')];
  const needsNative = transport === 'shm' || transport === 'ib';
  if (needsNative && engine === 'portable') {
    throw unavailable(
      `transport '${transport}' needs the native engine, and engine is 'portable'. Set one of them to 'auto'.`,
    );
  }
  const lacking = [...all.keys()].filter((rank) => all[rank].noAddon);
  if (lacking.length > 0 && (engine === 'native' || needsNative)) {
    throw unavailable(`on ${ranksText(lacking)}, ${all[lacking[0]].noAddon}`, lacking);
  }
  const remote = [...all.keys()].filter((rank) => all[rank].machine.host !== all[0].machine.host);
  if (transport === 'shm' && remote.length > 0) {
    const cause = pidNamespaceText(all) ?? `rank 0's does not hold ${ranksText(remote)}. Use 'auto'.`;
    throw unavailable(`transport 'shm' needs one host, and ${cause}`, remote);
  }
  return { native: engine !== 'portable' && lacking.length === 0, transport };
}

/** `problems` has, for each rank, why it cannot use shared memory. If one cannot, none does. */
export function agreeOnSharedMemory(transport: Transport, problems: readonly (string | null)[]): boolean {
  const rank = problems.findIndex((problem) => problem);
  if (rank >= 0 && transport === 'shm')
    throw unavailable(`rank ${rank} has no shared memory: ${problems[rank]} Or use transport 'auto'.`, [rank]);
  return rank < 0;
}

/** What `'auto'` had to settle for although the hosts should allow better, with the cause and the fix. */
export function fallbackText(all: readonly Wishes[], problems: readonly (string | null)[]): string | undefined {
  if (demanded(all, 'engine') === 'portable' || !all.every(({ isLinux }) => isLinux)) return undefined;
  const lacking = [...all.keys()].filter((rank) => all[rank].noAddon);
  if (lacking.length > 0)
    return `the job uses the portable engine, which is far slower, because on ${ranksText(lacking)} ${all[lacking[0]].noAddon}`;
  if (demanded(all, 'transport') === 'tcp') return undefined;
  const rank = problems.findIndex((problem) => problem);
  const cause = rank < 0 ? pidNamespaceText(all) : `rank ${rank} has none: ${problems[rank]}`;
  return cause && `ranks of one host use the network, which is slower than shared memory, because ${cause}`;
}
