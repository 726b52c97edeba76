// Rank 1 blocks its thread for the given time. The others wait for it, and then all try to recover from any failure.

import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';

const print = (line) => console.log(JSON.stringify(line));

await run(tcp(), async (comm) => {
  const data = new Float32Array(4_000_000).fill(1);
  await comm.barrier();
  print({ running: true });
  if (comm.rank === 1) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Number(process.argv[2]));
  const [usage, start] = [process.cpuUsage(), performance.now()];
  try {
    await comm.allReduce(data);
    const { user, system } = process.cpuUsage(usage);
    print({ sum: data.at(-1), cores: (user + system) / 1000 / (performance.now() - start) });
  } catch ({ code, ranks }) {
    const after = await comm.shrink().then(
      ({ worldRanks }) => worldRanks,
      (error) => error.code,
    );
    print({ code, ranks, after });
  }
});
