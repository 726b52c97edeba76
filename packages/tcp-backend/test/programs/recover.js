// All-reduces until a call fails, and then shrinks. It prints once it is under way, and again with what came of it.

import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';

await run(tcp(), async (comm) => {
  await comm.agree(true);
  console.log('{}');
  try {
    for (;;) await comm.allReduce(new Float32Array(100_000), { timeoutMs: 800 });
  } catch ({ code, ranks }) {
    comm.abort();
    comm.abort();
    const after = await comm.shrink({ timeoutMs: 500 }).then(
      (smaller) => smaller.allGatherObject(comm.rank),
      (error) => error.code,
    );
    console.log(JSON.stringify({ first: [code, ranks], after }));
  }
});
