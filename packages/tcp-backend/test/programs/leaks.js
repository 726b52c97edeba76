// Prints how much more of each resource the process holds after much work than after a little.

import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { run, runSettled } from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import { tcp } from '@ccl/tcp-backend';
import { standIn } from '../../../../tools/cuda-stand-in/dist/index.js';
import { cudaOn } from '../../../cuda-backend/dist/internal.js';

function targetOf(descriptor) {
  try {
    return readlinkSync(`/proc/self/fd/${descriptor}`);
  } catch {
    return 'the listing itself';
  }
}

async function held() {
  for (let round = 0; round < 3; round++) {
    await sleep(20);
    globalThis.gc();
  }
  const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
  const targets = readdirSync('/proc/self/fd').map(targetOf);
  // The stand-in keeps a file for each exported event. Those are pooled, and timing decides how many the pool comes to need.
  const exported = targets.filter((target) => target.includes('memfd:stand-in')).length;
  return {
    descriptors: targets.length - exported,
    threads: readdirSync('/proc/self/task').length,
    sharedMappings: readFileSync('/proc/self/maps', 'utf8').split('memfd:ccl').length,
    sharedBytes: 1024 * Number(/^RssShmem:\s*(\d+)/m.exec(readFileSync('/proc/self/status', 'utf8'))[1]),
    deviceHandles: exported + (driver?.live().length ?? 0),
    heapBytes: heapUsed + arrayBuffers,
    residentBytes: rss,
  };
}

async function growth(work, little, much) {
  await work(little);
  const before = await held();
  await work(much);
  const after = await held();
  return Object.fromEntries(Object.keys(before).map((name) => [name, after[name] - before[name]]));
}

/** A rank that closed sooner would end connections that its peer has yet to count. */
const waitForCounts = (comm) => comm.barrier();

const ENDINGS = [
  (comm) => comm.allReduce(new Float32Array(20_000)),
  (comm) => comm.allGather(new Float32Array(comm.rank)),
  async (comm) => (comm.rank === 0 ? Promise.reject(new Error('crash')) : (await comm.shrink()).barrier()),
];

const ignored = (call) => call.catch(() => {});

/** Each fails the communicator, or does not, and leaves something behind. */
const ROUNDS = [
  async (comm) => (await comm.shrink()).close(),
  async (comm) => comm.abort(),
  (comm) => ignored(comm.allReduce(new Float32Array(6000 + comm.rank), { algorithm: 'ring' })),
  async (comm) => {
    const part = await comm.split({ color: 0 });
    const buffer = comm.device.alloc('f32', 3000);
    await ignored(part.window(buffer));
    if (comm.rank === 0)
      await ignored(Promise.all([part.broadcast(buffer), part.send(buffer, { to: 1 }), part.abort()]));
    else await ignored(part.recv(new Int32Array(1), { from: 0, tag: 1 }));
    buffer.free();
  },
  async (comm) => (await comm.subgroup([1, 0])).close(),
];

let driver;
const load = () => {
  driver = standIn();
  return driver;
};
const BACKENDS = {
  tcp,
  cuda: () => cudaOn(load, {}),
  'the simulator': () => simulator({ ranks: 2, deadlockMs: 1 }),
  "CUDA's stand-in": () => cudaOn(load, { devices: [0, 0] }),
};

const MODES = {
  async life(count, backend = 'tcp') {
    const comms = await BACKENDS[backend]().open();
    const live = async (first, rounds) => {
      let comm = first;
      for (let round = 0; round < rounds; round++) {
        await comm.allReduce(new Float32Array(3000));
        await comm.agree(true);
        await ROUNDS[round % ROUNDS.length](comm);
        const old = comm;
        comm = await old.shrink();
        await ignored(old.close());
      }
      return comm;
    };
    const work = async (rounds) =>
      comms.splice(0, Infinity, ...(await Promise.all(comms.map((comm) => live(comm, rounds)))));
    const grown = await growth(work, count / 10, count);
    await Promise.all(comms.map(waitForCounts));
    await Promise.all(comms.map((comm) => comm.close()));
    return grown;
  },

  opens(count) {
    return growth(
      async (times) => {
        for (let time = 0; time < times; time++) await runSettled(tcp({ ranks: 2 }), ENDINGS[time % ENDINGS.length]);
      },
      150,
      count,
    );
  },

  async calls(count) {
    const [result] = await run(tcp(), async (comm) => {
      const [data, { signal }] = [new Float32Array(2), new AbortController()];
      const peer = 1 - comm.rank;
      const sundry = async (call) => {
        await comm.allReduce(new Int32Array(1 + (call % 3000)), { label: `call ${call}`, signal });
        await comm.allGatherV(new Int32Array(comm.rank));
        await comm.batch([
          { send: data, to: peer, tag: call },
          { recv: new Float32Array(2), from: peer, tag: call },
        ]);
        await comm.agree(true);
        if (call % 1000 === 0) await (await comm.split({ color: 0 })).close();
      };
      const work = async (calls) => {
        for (let call = 0; call < calls; call++) await (call % every === 0 ? sundry(call) : comm.allReduce(data));
      };
      const every = Math.ceil(count / 2500);
      const grown = await growth(work, count / 2, count);
      await waitForCounts(comm);
      return grown;
    });
    return result;
  },
};

// Rare paths are still being compiled after thousands of rounds, and their code would count as heap.
for (const flag of ['--no-opt', '--no-sparkplug']) setFlagsFromString(flag);
console.log(JSON.stringify(await MODES[process.argv[2]](Number(process.argv[3]), process.argv[4])));
