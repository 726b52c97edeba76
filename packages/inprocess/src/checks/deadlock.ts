import type { Failure, Waiting } from '@ccl/core/backend';
import { cycleIn, cycleText, ranksText } from '@ccl/core/internal';
import type { Sites } from './inspector.js';

const RANKS_SHOWN = 16;

/** The failure of a job in which each rank has these pending calls, and none can end. `doubt` ends its message. */
export function explainDeadlock(
  waits: ReadonlyMap<number, Waiting[]>,
  sites: Sites,
  doubt: string | undefined,
): Failure {
  const cycle = cycleIn(new Map([...waits].map(([rank, calls]) => [rank, calls.flatMap(({ peers }) => peers)])));
  const shown = [...new Set([...(cycle ?? []), ...waits.keys()])].slice(0, RANKS_SHOWN).sort((a, b) => a - b);
  const lines = shown.map((rank) => {
    const [{ text, peers, call }, ...more] = waits.get(rank) as Waiting[];
    const others = more.length > 0 ? `, and in ${more.length} more` : '';
    return `  rank ${rank} waits in ${text}${peers.length > 0 ? ` for ${ranksText(peers)}` : ''}${sites.get(call)?.describe() ?? ''}${others}`;
  });
  if (waits.size > RANKS_SHOWN) lines.push(`  and ${waits.size - RANKS_SHOWN} more ranks`);
  const head = `every rank is waiting${cycle ? `, in the cycle ${cycleText(cycle)}` : ''}:`;
  return {
    code: 'DEADLOCK',
    message: [head, ...lines, ...(doubt ? [doubt] : [])].join('\n'),
    worldRanks: [...waits.keys()],
  };
}
