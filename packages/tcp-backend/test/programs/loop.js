// All-reduces until a call fails. It prints once it is under way, and again with the error.

import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';

const [length, timeoutMs] = process.argv.slice(2).map(Number);
const data = new Float32Array(length);
await run(tcp(), async (comm) => {
  await comm.allReduce(data);
  console.log(JSON.stringify({ info: comm.info }));
  for (;;) await comm.allReduce(data, { timeoutMs });
}).catch(({ code, ranks, message }) => console.log(JSON.stringify({ code, ranks, message })));
