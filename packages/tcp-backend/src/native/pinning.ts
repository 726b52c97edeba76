// A buffer must stay where it is while the engine's thread or an adapter uses it.

import threads from 'node:worker_threads';

function refuseTransfer(): never {
  throw new TypeError('this ArrayBuffer has been used by a ccl call on a native thread, and cannot be transferred');
}

const { isMarkedAsUntransferable } = threads as { isMarkedAsUntransferable?(object: object): boolean };

/** Bun has the function, and throws from it. */
export function canPin(): boolean {
  try {
    threads.markAsUntransferable(new ArrayBuffer(0));
    return true;
  } catch {
    return false;
  }
}

const pinned = new WeakSet<ArrayBufferLike>();

/** Node 22 lets a marked buffer's own methods through, and to change its length they move even memory that is held. */
export function forbidTransfer(buffer: ArrayBufferLike): void {
  if (pinned.has(buffer)) return;
  pinned.add(buffer);
  // Node marks the addon's own buffers itself, and a second mark makes Node 24 abort as it exits.
  if (!isMarkedAsUntransferable?.(buffer)) threads.markAsUntransferable(buffer);
  for (const name of ['transfer', 'transferToFixedLength']) {
    if (name in buffer && !Object.hasOwn(buffer, name)) Reflect.defineProperty(buffer, name, { value: refuseTransfer });
  }
}
