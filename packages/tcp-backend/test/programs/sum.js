import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';

const outcome = await run(tcp(), async (comm) => {
  const { output } = await comm.allReduce(new Int32Array(100_000).fill(comm.rank + 1));
  return { rank: comm.rank, localRank: comm.localRank, sum: output.at(-1), ...comm.info };
}).catch(({ code, ranks, message }) => [{ code, ranks, message }]);
console.log(JSON.stringify(outcome[0]));
