// One rank of a 1 GiB all-reduce, for `ccl run`. It prints how far the process's peak memory rose above its buffers.

import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';

const LENGTH = 2 ** 28;
const [input, output] = [new Float32Array(LENGTH).fill(1), new Float32Array(LENGTH).fill(-1)];
const before = process.memoryUsage.rss();

await run(tcp(), async (comm) => {
  await comm.allReduce(input, { output });
  const added = (process.resourceUsage().maxRSS * 1024 - before) / 2 ** 20;
  if (output[0] !== comm.size || output[LENGTH - 1] !== comm.size) throw new Error('the sum is wrong');
  const [most] = (await comm.allReduce(Float64Array.of(added), { op: 'max' })).output;
  if (comm.rank === 0)
    console.log(
      `${comm.size} ranks, ${comm.info.engine} ${comm.info.transports}: ${most.toFixed(1)} MiB beyond Node and the buffers`,
    );
});
