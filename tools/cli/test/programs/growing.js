// Ranks 1 and 0 exit in turn, and are replaced. Each rank prints the members of every communicator that it has.

import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';

await run(tcp(), async (first) => {
  const own = first.worldRanks[first.rank];
  let comm = first.joined ? first : await first.grow();
  for (const victim of [1, 0].filter((rank) => comm.worldRanks.includes(rank))) {
    console.log(`${own}: ${comm.worldRanks}`);
    await comm.agree(true);
    if (own === victim) process.exit(1);
    comm = await (await comm.shrink()).grow({ size: 2 });
  }
  console.log(`${own}: the sum is ${(await comm.allReduce(Int32Array.of(own))).output[0]}`);
});
