// Prints how much memory rank 0 holds for calls that cannot go on, since rank 1 is busy.

import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';

const SIGNALS = 1_000_000;
const CALLS = 20_000;

function held() {
  globalThis.gc();
  const { heapUsed, rss } = process.memoryUsage();
  return { heapUsed, rss };
}

const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

const MODES = {
  async signals(comm) {
    const window = await comm.window(new Int32Array(1));
    if (comm.rank === 1) {
      block(1000);
      for (let taken = 0; taken < SIGNALS; taken++) await window.wait(0);
      return null;
    }
    const before = held();
    let last;
    for (let sent = 0; sent < SIGNALS; sent++) last = window.signal(1);
    const grown = held().rss - before.rss;
    await last;
    return grown;
  },

  async receives(comm) {
    const buffers = Array.from({ length: CALLS }, () => new Int32Array(1));
    if (comm.rank === 1) {
      await comm.barrier();
      for (const [tag, buffer] of buffers.entries()) await comm.send(buffer, { to: 0, tag });
      return null;
    }
    const before = held();
    const calls = buffers.map((buffer, tag) => comm.recv(buffer, { from: 1, tag }));
    await new Promise((resolve) => setTimeout(resolve, 20));
    const grown = held().heapUsed - before.heapUsed;
    await Promise.all([comm.barrier(), ...calls]);
    return grown / CALLS;
  },
};

console.log(JSON.stringify((await run(tcp(), MODES[process.argv[2]]))[0]));
