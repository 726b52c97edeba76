// Programs for `runThreads`, by the name in `data`. They run in Node and in a browser.

import { CclError, defineOp } from '@ccl/core';

const forever = () => new Promise(() => setInterval(() => {}, 1000));

const DEATHS = {
  throws() {
    throw new RangeError('out of cheese');
  },
  'throws from a timer'() {
    setTimeout(DEATHS.throws);
    return forever();
  },
  'leaves a rejection unhandled'() {
    Promise.reject(new RangeError('out of cheese'));
    return forever();
  },
  exits() {
    if (globalThis.process) process.exit(3);
    close();
    return forever();
  },
  'waits for nothing': () => new Promise(() => {}),
  'runs out of memory'() {
    for (const hoard = []; ; ) hoard.push(new Array(100_000).fill(hoard.length));
  },
};

/** What a survivor of one rank's death sees, and the sum of the survivors' ranks. */
export async function survive(comm) {
  const error = await comm.allReduce(new Float32Array(100_000)).catch((reason) => reason);
  const agreed = await comm.agree(true);
  const { output } = await (await comm.shrink()).allReduce(Int32Array.of(comm.rank));
  return {
    isCcl: error instanceof CclError,
    code: error.code,
    ranks: error.ranks,
    message: error.message,
    agreed,
    sum: output[0],
  };
}

const PROGRAMS = {
  async sum(comm, { value }) {
    return [comm.rank, comm.size, (await comm.allReduce(Float64Array.of(value))).output[0]];
  },
  async custom(comm) {
    const op = defineOp({
      name: 'digits',
      dtype: 'i32',
      combine: (left, right) => left.set([10 * left[0] + right[0]]),
    });
    return (await comm.allReduce(Int32Array.of(comm.rank + 1), { op })).output[0];
  },
  async death(comm, { how, survives }) {
    await comm.barrier();
    await comm.agree(true);
    if (comm.rank === 1) return DEATHS[how]();
    return survives ? survive(comm) : comm.barrier();
  },
  mismatch: (comm) => comm.allReduce(new Int32Array(comm.rank)),
  thrown(comm, { what }) {
    const thrown = {
      rich: Object.assign(new Error('outer', { cause: new TypeError('inner') }), { name: 'Odd', code: 7, retry() {} }),
      plain: { why: 'none' },
    };
    if (comm.rank === 1) throw thrown[what];
  },
  unclonable: (comm) => (comm.rank === 1 ? () => {} : 0),
  async lingering(comm, { beats }) {
    setInterval(() => Atomics.add(beats, 0, 1));
    while (Atomics.load(beats, 0) === 0) await new Promise((resolve) => setTimeout(resolve));
    await comm.barrier();
  },
  async shared(comm) {
    const buffer = comm.device.alloc('i32', 3);
    buffer.array.fill(comm.rank + 1);
    return (await comm.allReduce(buffer)).output.array;
  },
  printing(comm) {
    for (let line = 0; line < 2000; line++) console.log(comm.rank, line);
  },
  /** Each fills its buffers with its own number, so any that overlapped another rank's would show. */
  async allocating(comm) {
    const held = [];
    let wrong = 0;
    for (let turn = 0; turn < 4000; turn++) {
      const buffer = comm.device.alloc('u8', 1 + ((turn * 7919 + comm.rank * 104_729) % 20_000));
      wrong += buffer.array.some((byte) => byte !== 0);
      buffer.array.fill(comm.rank + 1);
      if (held.push(buffer) < 20) continue;
      const [old] = held.splice(turn % 19, 1);
      wrong += old.array.some((byte) => byte !== comm.rank + 1);
      old.free();
    }
    return wrong;
  },
  /** The outputs come to many times the heap, and none is freed. */
  async dropping(comm) {
    const data = comm.device.alloc('u8', 2 ** 21);
    for (let turn = 0; turn < 600; turn++) await comm.allGather(data);
  },
};

export default (comm, data) => PROGRAMS[data.name](comm, data);
