import type { Failure, Waiting } from '@ccl/core/backend';
import { ranksText } from '@ccl/core/internal';
import type { Sites } from './inspector.js';

const RANKS_SHOWN = 16;

/** The failure of a job in which each rank has these pending calls, and none can end. */
export function explainDeadlock(waits: ReadonlyMap<number, Waiting[]>, sites: Sites): Failure {
  const cycle = cycleIn(waits);
  const shown = [...new Set([...(cycle ?? []), ...waits.keys()])].slice(0, RANKS_SHOWN).sort((a, b) => a - b);
  const lines = shown.map((rank) => {
    const [{ text, peers, call }, ...more] = waits.get(rank) as Waiting[];
    const others = more.length > 0 ? `, and in ${more.length} more` : '';
    return `  rank ${rank} waits in ${text}${peers.length > 0 ? ` for ${ranksText(peers)}` : ''}${sites.get(call)?.describe() ?? ''}${others}`;
  });
  if (waits.size > RANKS_SHOWN) lines.push(`  and ${waits.size - RANKS_SHOWN} more ranks`);
  const path = cycle && cycle.length > RANKS_SHOWN ? [...cycle.slice(0, RANKS_SHOWN - 1), '…', cycle[0]] : cycle;
  const head = `every rank is waiting${path ? `, in the cycle ${path.join(' → ')}` : ''}:`;
  return { code: 'DEADLOCK', message: [head, ...lines].join('\n'), worldRanks: [...waits.keys()] };
}

/** Follows each rank's oldest wait to the first live rank that it needs, until a rank comes up again. */
function cycleIn(waits: ReadonlyMap<number, Waiting[]>): number[] | undefined {
  const path: number[] = [];
  let [rank]: Iterable<number | undefined> = waits.keys();
  while (rank !== undefined && !path.includes(rank)) {
    path.push(rank);
    rank = waits
      .get(rank)
      ?.flatMap(({ peers }) => peers)
      .find((peer) => waits.has(peer));
  }
  return rank === undefined ? undefined : [...path.slice(path.indexOf(rank)), rank];
}
