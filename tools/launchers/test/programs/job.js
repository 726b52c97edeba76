// The one program that runs under every launcher. Each rank gives its rank plus the argument.

import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';

await run(tcp(), async (comm) => {
  const { rank, size, localRank } = comm;
  const { output } = await comm.allGather(Int32Array.of(rank + Number(process.argv[2] ?? 0)));
  console.log(JSON.stringify({ rank, size, localRank, gathered: [...output] }));
});
