import { expect, test } from 'vitest';
import { startProgram } from './support/processes.js';

test.each([
  ['an idle communicator does not keep Node alive', 'idle', null],
  ['a pending call does', 'pending', 'TIMEOUT'],
  ['process.exit() during a call is clean', 'exit', null],
  ['so is terminating a worker thread', 'terminate', null],
  ["a buffer cannot be transferred away from the engine's thread", 'transfer', 2],
  ['nor is it collected, when the program has dropped it', 'collect', 2],
  ['one that is detached by other means is an error, and no crash', 'detach', true],
  ['a WebAssembly memory can still grow after the thread has used it', 'wasm', 1],
  ['timers keep firing during an unbroken run of inline calls', 'timers', true],
])('%s', async (_, mode, printed) => {
  const { next, exited } = startProgram('lifetime', [mode]);
  expect([await next(), await exited]).toEqual([printed, 0]);
});
