// Rank 1 exits, and rank 0 waits for its replacement. Each prints the members of every communicator that it has.

import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';

function said(comm) {
  console.log(`${comm.worldRanks[comm.rank]}: ${comm.worldRanks}`);
  return comm;
}

await run(tcp(), async (comm) => {
  if (comm.joined) return said(comm);
  await said(await comm.grow()).agree(true);
  if (comm.rank === 1) process.exit(1);
  return said(await said(await comm.shrink()).grow({ size: 2 }));
});
