import { type Communicator, run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { Weight, weigh } from './weigh.js';

await run(tcp(), async (comm: Communicator) => {
  console.log((await comm.allReduce(weigh(Weight.Heavy))).output[0]);
  await comm.agree(true);
  if (process.argv[2] === 'throws') weigh(Weight.None);
});
