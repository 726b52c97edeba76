// Rank 1 is killed with its part of an all-reduce on its GPU, which the others' streams are waiting for.

import { setTimeout as sleep } from 'node:timers/promises';
import { run } from '@ccl/core';
import { standIn } from '../../../../tools/cuda-stand-in/dist/index.js';
import { cudaOn } from '../../../cuda-backend/dist/internal.js';

const LENGTH = 1 << 20;
const driver = standIn();

async function sumOn(comm, options) {
  const buffer = comm.device.alloc('i32', LENGTH);
  await buffer.write(new Int32Array(LENGTH).fill(comm.worldRanks[comm.rank] + 1));
  await comm.allReduce(buffer, options);
  return options ? undefined : [...new Set(await buffer.read())];
}

const [report] = await run(
  cudaOn(() => driver),
  async (comm) => {
    await sumOn(comm);
    if (comm.rank === 1) {
      const stream = driver.createStream(0);
      driver.pause(stream);
      await sumOn(comm, { stream, settle: 'enqueued' });
      console.log(null);
      process.kill(process.pid, 'SIGKILL');
      await sleep(10_000);
    }
    const { code, ranks } = await sumOn(comm).catch((error) => error);
    const smaller = await comm.shrink();
    return { code, ranks, after: await sumOn(smaller), transports: smaller.info.transports };
  },
);
console.log(JSON.stringify({ ...report, violations: driver.violations() }));
