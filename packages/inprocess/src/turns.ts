type Defer = (action: () => void) => void;

/** After this long, real timers and I/O get their turn. */
const SLICE_MS = 2;

const viaMessage: Defer = (action) => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    action();
  };
  port2.postMessage(null);
};

// They are taken now, so that a test's fake timers do not stop the simulator.
const { setImmediate, process } = globalThis as { setImmediate?: Defer; process?: { nextTick: Defer } };
const nextTick = setImmediate && process?.nextTick;
const settled = Promise.resolve();
let yieldedAtMs = 0;

/** Runs `action` once every promise that can settle has, and the programs have therefore done all that they can. */
export function nextTurn(action: () => void): void {
  const nowMs = performance.now();
  // A tick that a microtask asks for comes after the last microtask too, and saves the event loop's system calls.
  if (nextTick && Math.abs(nowMs - yieldedAtMs) < SLICE_MS) settled.then(() => nextTick(action));
  else {
    yieldedAtMs = nowMs;
    (setImmediate ?? viaMessage)(action);
  }
}
