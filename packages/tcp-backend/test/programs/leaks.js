// Prints how much more of each resource the process holds after much work than after a little.

import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { run, runSettled } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';

async function held() {
  for (let round = 0; round < 3; round++) {
    await sleep(20);
    globalThis.gc();
  }
  const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
  return {
    descriptors: readdirSync('/proc/self/fd').length,
    threads: readdirSync('/proc/self/task').length,
    sharedMappings: readFileSync('/proc/self/maps', 'utf8').split('memfd:ccl').length,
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

const ENDINGS = [
  (comm) => comm.allReduce(new Float32Array(20_000)),
  (comm) => comm.allGather(new Float32Array(comm.rank)),
  async (comm) => (comm.rank === 0 ? Promise.reject(new Error('crash')) : (await comm.shrink()).barrier()),
];

const MODES = {
  opens(count) {
    // Start-up's code is still being compiled after thousands of opens, and that takes heap.
    for (const flag of ['--no-opt', '--no-sparkplug']) setFlagsFromString(flag);
    return growth(
      async (times) => {
        for (let time = 0; time < times; time++) await runSettled(tcp({ ranks: 2 }), ENDINGS[time % ENDINGS.length]);
      },
      150,
      count,
    );
  },

  async calls(count) {
    const [result] = await run(tcp(), (comm) => {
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
      return growth(work, count / 2, count);
    });
    return result;
  },
};

console.log(JSON.stringify(await MODES[process.argv[2]](Number(process.argv[3]))));
