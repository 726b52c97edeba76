// Programs that are unusual or wrong, in ways that could end in wrong data and no error.

import type { Communicator } from '@ccl/core';
import {
  type Case,
  expectEqual,
  expectError,
  LENGTHS,
  lineUp,
  next,
  onEveryRank,
  pause,
  previous,
  ramp,
} from './case.js';

/** Calls that rank 0 makes once too often. The second finishes there, since it repeats one in which the root only sends. */
const EXTRAS: Record<string, (comm: Communicator) => Promise<unknown>> = {
  barrier: (comm) => comm.barrier(),
  broadcast: (comm) => comm.broadcast(new Int32Array(1), { algorithm: 'direct' }),
};

/** Four elements, and what takes their memory away. */
const PERISHABLES: Record<string, () => [Int32Array, () => unknown]> = {
  'is transferred'() {
    const array = new Int32Array(4);
    return [array, () => structuredClone(array.buffer, { transfer: [array.buffer] })];
  },
  'is in a WebAssembly memory that grows'() {
    const memory = new WebAssembly.Memory({ initial: 1 });
    return [new Int32Array(memory.buffer, 0, 4), () => memory.grow(1)];
  },
};

async function expectTimersToFire(call: () => Promise<unknown>): Promise<void> {
  let hasFired = false;
  setTimeout(() => {
    hasFired = true;
  }, 1);
  for (let calls = 0; !hasFired && calls < 200_000; calls++) await call();
  expectEqual('whether the timer fired', hasFired, true);
}

export const MISUSE_CASES: readonly Case[] = [
  onEveryRank('a list of a hundred million items is refused at once', 1, async (comm) => {
    const huge = new Array(1e8);
    for (const call of [comm.batch(huge), comm.allReduce(huge), comm.subgroup(huge)])
      await expectError(call, 'LIMIT', [], /may have 1048576 items/);
    await expectError(comm.allToAllV(new Int32Array(0), { sendCounts: huge }), 'INVALID_ARGUMENT');
    await comm.barrier();
  }),

  ...Object.entries(EXTRAS).map(([name, extra]) =>
    onEveryRank(`one ${name} too many never pairs two calls that look alike`, 2, async (comm) => {
      await extra(comm);
      await pause(50);
      const calls = comm.rank === 0 ? [extra(comm)] : [];
      const gathers = ['A', 'B'].map((letter) => comm.allGatherObject(`${letter}${comm.rank}`));
      await Promise.allSettled(calls);
      for (const gather of gathers) await expectError(gather, 'MISMATCH');
    }),
  ),

  onEveryRank('inherited options and getters count, and each is read once', 1, async (comm) => {
    const values = () => Int32Array.of(comm.rank + 1);
    const [sum, reads] = [(comm.size * (comm.size + 1)) / 2, { op: 0, tag: 0 }];
    const list = [values(), values()];
    const refill = () => list.map((array) => array.fill(comm.rank + 1));
    await comm.allReduce(list, Object.create({ op: 'sum' }));
    expectEqual('the sums', list, [[sum], [sum]]);
    refill();
    await comm.allReduce(list, Object.create({ op: 'max' }));
    expectEqual('the maxima', list, [[comm.size], [comm.size]]);

    class Reduction {
      get op() {
        reads.op++;
        return 'max' as const;
      }
    }
    class Route {
      readonly to = next(comm);
      get tag() {
        reads.tag++;
        return 7;
      }
    }
    expectEqual('the maximum', (await comm.allReduce(values(), new Reduction())).output, [comm.size]);
    await Promise.all([comm.send(values(), new Route()), comm.recv(values(), { from: previous(comm), tag: 7 })]);
    expectEqual('how often each was read', reads, { op: 1, tag: 1 });
  }),

  onEveryRank('a batch that times out after taking a message fails the communicator', 2, async (comm) => {
    if (comm.rank === 1) await comm.send(Int32Array.of(1), { to: 0, tag: 1 });
    const items = [1, 2].map((tag) => ({ recv: new Int32Array(1), from: 1, tag }));
    if (comm.rank === 0) await expectError(comm.batch(items, { timeoutMs: 300 }), 'TIMEOUT', [1]);
    else await pause(600);
    await expectError(comm.barrier(), 'TIMEOUT', [1]);
  }),

  onEveryRank("a batch's sends carry what their buffers held when it was issued", 1, async (comm) => {
    for (const length of [...LENGTHS, 4097, 16_385]) {
      const buffer = comm.device.alloc('i32', length);
      await buffer.write(ramp(length, comm.rank));
      for (const data of [ramp(length, comm.rank), buffer]) {
        const [received] = await comm.batch([
          { recv: data, from: previous(comm) },
          { send: data, to: next(comm) },
        ]);
        expectEqual('whether the output is the buffer', received?.output === data, true);
        expectEqual(`${length} elements`, 'read' in data ? await data.read() : data, ramp(length, previous(comm)));
      }
      buffer.free();
    }
  }),

  onEveryRank('timers fire during a loop of transfers to the rank itself', 1, (comm) => {
    const [sent, received] = [new Int32Array(1), new Int32Array(1)];
    return expectTimersToFire(() =>
      Promise.all([comm.send(sent, { to: comm.rank }), comm.recv(received, { from: comm.rank })]),
    );
  }),

  onEveryRank('timers fire during a loop of signals', 1, async (comm) => {
    const window = await comm.window(new Int32Array(1));
    if (comm.rank === 0) for (const to of [0, next(comm)]) await expectTimersToFire(() => window.signal(to));
    await window.close();
  }),

  onEveryRank('signals that run far ahead of their waits all count', 2, async (comm) => {
    const [window, signals] = [await comm.window(new Int32Array(1)), 10_000];
    if (comm.rank === 0) await Promise.all(Array.from({ length: signals }, () => window.signal(1)));
    for (let taken = 0; comm.rank === 1 && taken < signals; taken++) await window.wait(0);
    const extra = comm.rank === 1 ? window.wait(0) : undefined;
    await comm.barrier();
    await window.close();
    if (extra) await expectError(extra, 'CLOSED');
  }),

  ...Object.entries(PERISHABLES).flatMap(([fate, make]) =>
    ['recv', 'get'].map((name) =>
      onEveryRank(`a small buffer that ${fate} during ${name} is DEVICE`, 2, async (comm) => {
        const window = await comm.window(new Int32Array(4));
        await lineUp(comm);
        let call: Promise<unknown> | undefined;
        if (comm.rank === 0) {
          const [array, destroy] = make();
          call = name === 'recv' ? comm.recv(array, { from: 1 }) : window.get(array, { from: 1 });
          destroy();
        } else if (comm.rank === 1 && name === 'recv')
          call = pause(50).then(() => comm.send(new Int32Array(4), { to: 0 }));
        await expectError(
          Promise.resolve(call).then(() => comm.barrier()),
          'DEVICE',
          [0],
        );
      }),
    ),
  ),
];
