import { afterMicrotasks, afterTurn } from '@ccl/core/internal';

/** After this long, real timers and I/O get their turn. */
const SLICE_MS = 2;

const settled = Promise.resolve();
let yieldedAtMs = 0;

/** Runs `action` once every promise that can settle has, and the programs have therefore done all that they can. */
export function nextTurn(action: () => void): void {
  const nowMs = performance.now();
  // A tick that a microtask asks for comes after the last microtask too, and saves the event loop's system calls.
  if (Math.abs(nowMs - yieldedAtMs) < SLICE_MS) settled.then(() => afterMicrotasks(action));
  else {
    yieldedAtMs = nowMs;
    afterTurn(action);
  }
}
