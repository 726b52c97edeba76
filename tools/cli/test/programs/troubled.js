// Usage: troubled.js MODE. Jobs that hang or fail. A comment on a line gives it a name for the tests.

import { setTimeout as sleep } from 'node:timers/promises';
import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';

const forever = () => new Promise(() => setInterval(() => {}, 1000));
const say = (comm, value) => console.log(JSON.stringify([comm.worldRanks[comm.rank], value]));
const failure = ({ code, ranks, message }) => ({ code, ranks, message });

function compute(ms) {
  for (const endMs = Date.now() + ms; Date.now() < endMs; );
}

export const MODES = {
  async hang(comm) {
    await comm.allReduce(new Float32Array(8), { label: 'warm' });
    await comm.agree(true);
    if (comm.rank === 1) {
      await comm.send(new Int8Array(3), { to: 0, tag: 5 });
      compute(100_000);
    }
    if (comm.rank === 2) process.kill(process.pid, 'SIGSTOP');
    if (comm.rank === 3) await forever();
    if (comm.rank === 4) await comm.recv(new Int8Array(1), { from: 3 }); // the receive
    await comm.barrier(); // the barrier
  },
  async cycle(comm) {
    await comm.recv(new Int8Array(1), { from: (comm.rank + 1) % comm.size });
  },
  async healthy(comm) {
    for (;;) await comm.barrier();
  },
  async late(comm) {
    for (const _ of [0, 1]) {
      await comm.agree(true);
      await sleep([0, 0, 700, 2500][comm.rank]);
      await comm.allReduce(new Float32Array(4));
    }
  },
  async crash(comm) {
    for (const _ of [0, 1, 2]) await comm.barrier();
    await comm.agree(true);
    if (comm.rank === 1) setTimeout(() => JSON.parse('{'), 300);
    await (comm.rank === 1 ? forever() : comm.barrier());
  },
  async mismatch(comm) {
    try {
      if (comm.rank === 1)
        await comm.allReduce(new Int32Array(3)); // the odd call
      else await comm.allReduce(new Int32Array(2)); // the usual call
    } catch (error) {
      say(comm, failure(error));
    }
  },
  async unawaited(comm) {
    const call = comm.allReduce(new Int32Array(comm.rank)); // the call that is not awaited
    await sleep(1500);
    say(comm, await call.catch(failure));
  },
  async transfer(comm) {
    try {
      if (comm.rank === 0)
        await comm.send(new Int32Array(1e5), { to: 1 }); // the long send
      else await comm.recv(new Int32Array(2), { from: 0 }); // the short receive
    } catch (error) {
      say(comm, failure(error));
    }
  },
  async timeout(comm) {
    try {
      await comm.agree(true); // the last call
      if (comm.rank === 1) await sleep(1500);
      if (comm.rank === 2) await comm.recv(new Int8Array(1), { from: 0 }); // the wrong call
      await comm.barrier({ timeoutMs: 500 }); // the call with a deadline
    } catch (error) {
      say(comm, failure(error));
    }
  },
  /** Rank 0 mixes in the order in which messages come, and rank 3 is killed at a moment that a timer picks. */
  async race(first) {
    const seen = [];
    let comm = first;
    for (let step = 0; step < 12; ) {
      if (first.rank === 3 && step === 3 && first.info.backend === 'tcp')
        setTimeout(() => process.kill(process.pid, 'SIGKILL'), 5 * Math.random());
      const take = async () => {
        const order = new Float64Array(1);
        if (comm.rank > 0) await comm.send(Int8Array.of(1), { to: 0, tag: step });
        else
          for (let left = comm.size - 1; left > 0; left--)
            order[0] = 10 * order[0] + (await comm.recv(new Int8Array(1), { from: 'any', tag: step })).from;
        const calls = [comm.allReduce(order), comm.allGather(new Int8Array(50_000))];
        const winner = await Promise.race(calls.map((call, index) => call.then(() => index)));
        return [winner, (await Promise.all(calls))[0].output[0]];
      };
      seen.push(await take().catch(failure));
      if (!(await comm.agree(Array.isArray(seen.at(-1))))) comm = await comm.shrink();
      else if (step++ === 11 && comm.size === first.size) step--;
    }
    say(first, seen);
  },
  async doomed(comm) {
    await comm.barrier();
    say(comm, 'past its last call');
    process.kill(process.pid, 'SIGKILL');
  },
  async suicide(comm) {
    const sent = comm.rank === 1 && comm.send(Int8Array.of(4), { to: 0 });
    if (sent) process.kill(process.pid, 'SIGKILL');
    if (comm.rank === 2) process.exit((await comm.barrier().catch(() => {})) ?? 9);
    say(comm, await comm.barrier().catch(failure));
  },
};

if (import.meta.url.endsWith(process.argv[1]))
  console.error(`${(await run(tcp(), MODES[process.argv[2]])).length} results`);
