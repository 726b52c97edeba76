// One rank of a job in the guest. It prints lines of JSON.

import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { failureOf } from './machine.js';

const say = (value) => console.log(JSON.stringify(value));
const overRdma = tcp({ transport: 'ib', timeoutMs: 120_000 });

async function failuresOn(backend, only = /./) {
  const { conformance } = await import('@ccl/testkit');
  const tests = conformance({ backend, ranks: Number(process.env.CCL_WORLD_SIZE), runs: 20 }).filter(({ name }) =>
    only.test(name),
  );
  const failures = [];
  for (const { name, run } of tests) await run().catch((error) => failures.push(`${name}: ${error.message}`));
  return { ran: tests.length, failures };
}

async function sumOf(comm, length) {
  const buffer = comm.device.alloc('i32', length);
  await buffer.write(new Int32Array(length).fill(comm.rank + 1));
  await comm.allReduce(buffer);
  return [...new Set(await buffer.read())];
}

const describe = async (comm) => say([comm.worldRanks, comm.info.transports, await sumOf(comm, 200_000)]);

const PROGRAMS = {
  async host() {
    say(await failuresOn(overRdma));
    // The first rank is blocked while the others reach its buffer, and sees their data arrive even so.
    await run(overRdma, async (comm) => {
      const cells = new Int32Array(new SharedArrayBuffer(12)).fill(comm.rank === 0 ? 40 : 0, 0, 1);
      const window = await comm.window(cells);
      if (comm.rank === 0) {
        for (let waits = 0; waits < 3000 && Atomics.load(cells, 1) * Atomics.load(cells, 2) === 0; waits++)
          Atomics.wait(cells, 0, 40, 10);
      } else {
        await window.get(cells.subarray(0, 1), { from: 0 });
        await window.put(Int32Array.of(cells[0] + comm.rank), { to: 0, offset: comm.rank });
      }
      say([...cells]);
      await window.close();
    });
    await run(overRdma, async (comm) => {
      await comm.agree(true);
      say('looping');
      try {
        for (;;) await comm.allReduce(new Float32Array(200_000));
      } catch (error) {
        const survivors = await comm.shrink();
        say({ ...failureOf(error), after: await sumOf(survivors, 200_000) });
        await describe(await survivors.grow({ size: 3 }));
      }
    });
  },

  newcomer: () => run(overRdma, describe),

  // Rank 0's adapter is told to try its GPU's memory. The others share no PCI switch with theirs.
  async cuda() {
    const { cudaOn } = await import('@ccl/cuda-backend/internal');
    const { standIn } = await import('@ccl/cuda-stand-in');
    if (process.env.CCL_RANK === '0') process.env.CCL_GPUDIRECT = 'on';
    const drivers = [];
    const load = () => drivers[drivers.push(standIn()) - 1];
    const backend = cudaOn(load, { timeoutMs: 120_000 });
    say(await run(backend, async (comm) => ({ transports: comm.info.transports, sum: await sumOf(comm, 2 ** 21) })));
    say({
      ...(await failuresOn(backend, /oracle|a signal arrives|rank 0 dies|stray data/)),
      live: drivers.flatMap((driver) => [...driver.live(), ...driver.violations()]).length,
    });
    const [host] = await run(overRdma, async (comm) => [comm.info.transports, await sumOf(comm, 200_000)]);
    say(host);
  },

  async limited() {
    const outcomeOf = (ranks, program) => run(tcp({ ranks, transport: 'ib' }), program).catch(failureOf);
    for (const name of ['CCL_RANK', 'CCL_WORLD_SIZE']) delete process.env[name];
    say([
      await outcomeOf(4, (comm) => sumOf(comm, 200_000)),
      await outcomeOf(2, (comm) => comm.window(new Uint8Array(2 ** 24))),
    ]);
  },
};

await PROGRAMS[process.argv[2]]();
