// Programs of two processes that meet a late, blocked, stopped or unreachable peer.

import { setTimeout as sleep } from 'node:timers/promises';
import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';

const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
const codeOf = (call) =>
  call.then(
    () => 'resolved',
    ({ code }) => code,
  );
const ready = () => console.log('{}');

const MODES = {
  async latePeer(comm) {
    const buffer = comm.device.alloc('f32', 2048);
    buffer.array.fill(1);
    if (comm.rank === 1) await sleep(100);
    await comm.allReduce(buffer);
    return buffer.array[0];
  },

  async recalledLoan(comm) {
    const buffer = comm.device.alloc('f32', 2048);
    await comm.barrier();
    if (comm.rank === 1) block(600);
    await codeOf(comm.broadcast(buffer, { timeoutMs: comm.rank === 0 ? 100 : 10_000 }));
    const next = await comm.shrink();
    await sleep(700);
    await next.allReduce(buffer.view(0, 1));
    return next.allGatherObject(comm.rank);
  },

  async signals(comm) {
    const window = await comm.window(new Int32Array(1));
    if (comm.rank === 0) for (let sent = 0; sent < 300_000; sent++) window.signal(1);
    // Rank 0 may not signal a rank that it knows to have closed, so it has to begin first.
    else await window.wait(0);
    const closed = codeOf(comm.close());
    if (comm.rank === 1) block(5000);
    return closed;
  },

  /** Rank 1 is 2 s late, of the time in which it runs. */
  async barrier(comm) {
    await comm.barrier();
    ready();
    if (comm.rank === 1) for (let tick = 0; tick < 100; tick++) await sleep(20);
    return codeOf(comm.barrier({ timeoutMs: 4000 }));
  },

  async shrinkAfterFailure(comm) {
    await comm.agree(true);
    ready();
    const data = new Float32Array(Number(process.argv[3]));
    // A reset that comes together with a control message is the easiest to take for an exit.
    if (data.length > 0)
      setInterval(() => comm.recv(data.slice(), { from: 1 - comm.rank, tag: 1, timeoutMs: 2 }), 1).unref();
    const failure = await (async () => {
      for (;;) await (data.length > 0 ? comm.allReduce(data) : comm.recv(data, { from: 1 - comm.rank }));
    })().catch((error) => error);
    const after = await comm.shrink({ timeoutMs: 2000 }).then(
      ({ worldRanks }) => worldRanks,
      ({ code }) => code,
    );
    // Were it to exit at once, the other might take that for the end of its only rival.
    await sleep(2500);
    return {
      code: failure.code,
      claimsExit: /process has ended/.test(failure.message),
      after,
    };
  },

  async free(comm) {
    const resident = () => process.memoryUsage.rss() / 2 ** 20;
    const unrelated = comm.recv(new Int32Array(1), { from: 1 - comm.rank });
    const [before, buffer] = [resident(), comm.device.alloc('u8', 2 ** 28)];
    buffer.array.fill(1);
    const filled = resident();
    buffer.free();
    const freed = resident();
    await Promise.all([comm.send(new Int32Array(1), { to: 1 - comm.rank }), unrelated]);
    return { filled: filled - before, freed: freed - before, last: buffer.array.at(-1) };
  },

  async largeObject(comm) {
    const value = comm.rank === 0 ? { weights: new Uint8Array(570e6).fill(7, 570e6 - 1) } : undefined;
    const { weights } = await comm.broadcastObject(value);
    return [weights.length, weights.at(-1)];
  },
};

const [result] = await run(tcp(), MODES[process.argv[2]]).catch(({ code, message }) => [{ code, message }]);
console.log(JSON.stringify(result));
