import type { Links } from '@ccl/core/backend';
import type { Injector } from './injector.js';

/** A rank's links, on which each tile sent or taken is a move. Nothing crosses a cut, or leaves a rank that has crashed. */
export function faultyLinks(links: Links, rank: number, injector: Injector, isAlive: () => boolean): Links {
  const move = (action: () => void) => {
    injector.onMove(rank);
    if (isAlive()) action();
  };
  return {
    tileBytes: links.tileBytes,
    inbox(peer, queue) {
      const inbox = links.inbox(peer, queue);
      return {
        peek: () => (injector.isCut(peer, rank) ? undefined : inbox.peek()),
        release: () => move(() => inbox.release()),
      };
    },
    outbox(peer, queue) {
      const outbox = links.outbox(peer, queue);
      return {
        ready: (bytes) => outbox.ready(bytes),
        reserve: (bytes) => outbox.reserve(bytes),
        commit: (label) => move(() => outbox.commit(label)),
      };
    },
  };
}
