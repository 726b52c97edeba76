// How the ranks learn of a death that nobody reports with `job.lost`.

import { reasonText } from '@ccl/core/internal';
import type { Board } from './memory/board.js';
import { node } from './runtime.js';

export const threwText = (error: unknown): string => `its worker threw: ${reasonText(error)}`;
/** Node exits with 13 when a module is still awaiting something and the event loop is empty. */
export const exitedText = (code: number): string =>
  code === 13 ? 'its worker exited with nothing left to wait for' : `its worker exited with code ${code}`;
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
  /** Called once every rank has arrived in the round. */
  watch(): void;
  cut(): void;
}

/** A Node worker can speak for itself when it throws or exits, though not when it is terminated or out of memory. */
function inNode(process: NodeJS.Process, board: Board, rank: number): Lifeline {
  let cause: string | undefined;
  const onThrow = (error: unknown) => {
    cause = process.listenerCount('uncaughtException') > 0 ? undefined : threwText(error);
  };
  const onExit = (code: number) => board.markLost(rank, cause ?? exitedText(code));
  process.on('uncaughtExceptionMonitor', onThrow).on('exit', onExit);
  return { watch() {}, cut: () => void process.off('uncaughtExceptionMonitor', onThrow).off('exit', onExit) };
}

/** A browser has no event for a worker's end, so each rank holds a lock, and waits for those of the others. */
async function inBrowser(id: string, board: Board, rank: number, round: number): Promise<Lifeline> {
  const nameOf = (holder: number) => `ccl ${id} rank ${holder} round ${round}`;
  const release = await holdLock(nameOf(rank));
  const watching = new AbortController();
  return {
    watch() {
      for (let peer = 0; peer < board.layout.size; peer++) {
        const onFree = () => board.hasLeft(peer, round) || board.markLost(peer, STOPPED_TEXT);
        if (peer !== rank) afterLock(nameOf(peer), onFree, watching.signal);
      }
    },
    cut() {
      watching.abort();
      release();
    },
  };
}

export async function lifelineOf(id: string, board: Board, rank: number, round: number): Promise<Lifeline> {
  return node ? inNode(node, board, rank) : inBrowser(id, board, rank, round);
}
