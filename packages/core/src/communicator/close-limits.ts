import { afterAnyTime } from '../backend/clock.js';
import { type Limits, readLimits } from '../call/options.js';
import { type ErrorCode, inCall, ranksText, reasonText } from '../errors.js';
import type { Recovery } from '../failure/recovery.js';
import { onAbort } from '../progress/abort-signal.js';
import type { Context } from '../progress/context.js';

interface Closable {
  readonly context: Context;
  readonly recovery: Pick<Recovery<unknown>, 'interrupt'>;
  family(): Closable[];
}

export function readCloseLimits(given: unknown): Limits {
  try {
    return readLimits(given);
  } catch (error) {
    throw inCall('close', error);
  }
}

/**
 * Holds a `close` to its limits, and returns what stops that. Closing waits for every pending call of the communicator
 * and of those that derive from it, so the limits end them all.
 */
export function limitClosing(closable: Closable, { timeoutMs, signal }: Limits, onCut: () => void): () => void {
  const { group } = closable.context;
  if (group.hasLeft) return () => {};

  function cut(code: ErrorCode, message: string, ranks: readonly number[]): void {
    onCut();
    group.fail(code, message, ranks);
    for (const { recovery, context } of closable.family())
      recovery.interrupt(
        code,
        message,
        ranks.flatMap((rank) => context.group.rankOf(group.route.members[rank]) ?? []),
      );
  }

  function expire(): void {
    const waits = closable.family().flatMap(({ context }) => context.waiting());
    const first = waits.find(({ peers }) => peers.length > 0);
    const ranks = first?.peers.flatMap((peer) => group.rankOf(peer) ?? []) ?? [];
    const call = first?.text === 'close()' ? 'it' : first?.text;
    const cause = first ? `${call} was waiting for ${ranksText(ranks)}` : 'data was still moving';
    cut('TIMEOUT', `close() on rank ${group.rank} did not finish within ${timeoutMs} ms: ${cause}`, ranks);
  }

  const abort = () => cut('ABORTED', `rank ${group.rank} aborted close(): ${reasonText(signal?.reason)}`, [group.rank]);
  if (signal?.aborted) abort();
  const stopListening = signal && onAbort(signal, abort);
  const stopTimer = timeoutMs === undefined ? undefined : afterAnyTime(group.endpoint, timeoutMs, expire);
  return () => {
    stopListening?.();
    stopTimer?.();
  };
}
