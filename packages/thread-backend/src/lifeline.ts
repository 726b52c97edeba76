// How the ranks learn of a death that nobody reports with `job.lost`.

import { reasonText } from '@ccl/core/internal';
import type { Board } from './memory/board.js';
import { node } from './runtime.js';

export const threwText = (error: unknown): string => `its worker threw: ${reasonText(error)}`;
export const exitedText = (code: number): string => `its worker exited with code ${code}`;
export const STOPPED_TEXT = 'its worker was terminated, or closed itself';

/** Takes a Web Lock, which a browser releases once this worker has stopped. It gives what releases it sooner. */
export function holdLock(name: string): Promise<() => void> {
  return new Promise((held, refused) => {
    const hold = (lock: Lock | null) => (lock ? new Promise<void>((release) => held(release)) : held(() => {}));
    // Only a second opening of one handle finds the lock taken, and the board then refuses that.
    navigator.locks.request(name, { ifAvailable: true }, hold).catch(refused);
  });
}

/** Calls `action` once nobody holds a lock. */
export function afterLock(name: string, action: () => void, signal?: AbortSignal): void {
  navigator.locks.request(name, { mode: 'shared', signal }, action).catch(() => {});
}

/** One rank's part in that, from its arrival until it leaves. */
export interface Lifeline {
  /** Called once the first ranks have arrived in the round, and again as newcomers do. */
  watch(): void;
  cut(): void;
}

/** What marks each rank that is open on this Node thread as lost. They share one set of listeners. */
const mourners = new Set<(cause: string) => void>();
/** Why the thread is about to exit, unless it calls `process.exit`. */
let doom: string | undefined;

const LISTENERS = Object.entries({
  uncaughtExceptionMonitor(error: unknown) {
    doom = process.listenerCount('uncaughtException') > 0 ? undefined : threwText(error);
  },
  beforeExit() {
    doom = 'its worker exited with nothing left to wait for';
  },
  exit(code: number) {
    for (const mourn of mourners) mourn(doom ?? exitedText(code));
  },
});

/** A Node worker can speak for itself when it throws or exits, though not when it is terminated or out of memory. */
function inNode(board: Board, rank: number): Lifeline {
  const mourn = (cause: string) => board.markLost(rank, cause);
  if (mourners.size === 0) for (const [event, listener] of LISTENERS) process.on(event, listener);
  mourners.add(mourn);
  return {
    watch() {},
    cut() {
      mourners.delete(mourn);
      if (mourners.size === 0) for (const [event, listener] of LISTENERS) process.off(event, listener);
    },
  };
}

/** A browser has no event for a worker's end, so each rank holds a lock, and waits for those of the others. */
async function inBrowser(id: string, board: Board, rank: number, round: number): Promise<Lifeline> {
  const nameOf = (holder: number) => `ccl ${id} rank ${holder} round ${round}`;
  const release = await holdLock(nameOf(rank));
  const [watching, watched] = [new AbortController(), new Set([rank])];
  return {
    watch() {
      for (let peer = 0; peer < board.layout.size; peer++) {
        const onFree = () => board.hasLeft(peer, round) || board.markLost(peer, STOPPED_TEXT);
        if (watched.has(peer) || (peer >= board.founders && !board.hasArrived(peer, round))) continue;
        watched.add(peer);
        afterLock(nameOf(peer), onFree, watching.signal);
      }
    },
    cut() {
      watching.abort();
      release();
    },
  };
}

export async function lifelineOf(id: string, board: Board, rank: number, round: number): Promise<Lifeline> {
  return node ? inNode(board, rank) : inBrowser(id, board, rank, round);
}
