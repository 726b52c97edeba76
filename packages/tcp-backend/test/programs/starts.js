// Ways to start a rank. Each prints its sum or its error, and the warnings that it got.

import { execFile } from 'node:child_process';
import cluster from 'node:cluster';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';

const warnings = [];
process.removeAllListeners('warning').on('warning', ({ message }) => warnings.push(message));

const sum = async (comm) => (await comm.allReduce(Int32Array.of(comm.rank + 1))).output[0];
const attempt = (options, program = sum) =>
  run(tcp(options), program).then(
    ([result]) => result,
    ({ code, message }) => `${code}: ${message}`,
  );
const child = async (mode) =>
  JSON.parse((await promisify(execFile)(process.execPath, [process.argv[1], mode])).stdout).result;

const MODES = {
  once: () => attempt(),
  many: (ranks) => attempt({ ranks: Number(ranks) }),
  twice: async () => [await attempt(), await attempt()],

  async cluster(address) {
    if (cluster.isWorker)
      process.send(await attempt({ rank: cluster.worker.id - 1, size: 3, address }), () => process.exit(0));
    else return (await Promise.all([0, 1, 2].map(() => once(cluster.fork(), 'message')))).map(([result]) => result);
    await sleep(60_000);
  },

  child: async () => [await attempt({}, async (comm) => [await child('once'), await sum(comm)]), await child('once')],

  /** Rank 1 comes only once rank 0's first attempt has failed. */
  async retry(file, cause) {
    if (process.env.CCL_RANK === '0') {
      const first = await attempt(cause === 'timeout' ? { timeoutMs: 200 } : { interface: 'nowhere0' });
      setTimeout(writeFileSync, 300, file, '');
      return [first, await attempt()];
    }
    while (!existsSync(file)) await sleep(10);
    return attempt();
  },
};

const result = await MODES[process.argv[2]](...process.argv.slice(3));
console.log(JSON.stringify({ result, warnings }));
