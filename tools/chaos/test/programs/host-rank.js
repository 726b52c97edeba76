import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { sums } from './sums.js';

const [outcome] = await run(tcp(), async (comm) => ({
  ...(await sums(comm)),
  localRank: comm.localRank,
  transports: comm.info.transports,
})).catch(({ code, message }) => [{ code, message }]);
console.log(JSON.stringify(outcome));
