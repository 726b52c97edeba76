import { describe, expect, test } from 'vitest';
import { nextOfAll, startJob, startProgram } from './support/processes.js';
import { NODE_VERSIONS, nodeOf } from './support/runtimes.js';

const CASES = [
  ['an idle communicator does not keep Node alive', 'idle', null],
  ['a pending call does', 'pending', 'TIMEOUT'],
  ['process.exit() during a call is clean', 'exit', null],
  ['so is terminating a worker thread', 'terminate', null],
  ["a buffer cannot be transferred away from the engine's thread", 'transfer', 2],
  ['nor is it collected, when the program has dropped it', 'collect', 2],
  ['one that is detached by other means is an error, and no crash', 'detach', true],
  ['a WebAssembly memory can still grow after the thread has used it', 'wasm', 1],
  ['timers keep firing during an unbroken run of inline calls', 'timers', true],
];

describe.each(NODE_VERSIONS)('on Node %i', (version) => {
  test.for(CASES)('%s', async ([, mode, printed], context) => {
    const { next, exited } = startProgram('lifetime', [mode], {}, [], nodeOf(context, version));
    expect([await next(), await exited]).toEqual([printed, 0]);
  });

  test("ranks end cleanly after the engine's thread has used their allocated buffers", async (context) => {
    const processes = await startJob(2, 'promises', ['latePeer'], {}, [], nodeOf(context, version));
    expect(await nextOfAll(processes)).toEqual([2, 2]);
    expect(await Promise.all(processes.map(({ exited }) => exited))).toEqual([0, 0]);
  });
});
