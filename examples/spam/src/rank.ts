// One rank, for `ccl run` or any other launcher. Rank 0 prints its progress and its report as lines of JSON.

import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { loadCorpus } from './corpus.js';
import { train } from './train.js';

await run(tcp(), async (comm) => {
  const print = (line: object) => comm.rank === 0 && console.log(JSON.stringify(line));
  const report = await train(comm, loadCorpus()(comm.rank, comm.size), (done) => done % 10 === 0 && print({ done }));
  print({ report });
});
