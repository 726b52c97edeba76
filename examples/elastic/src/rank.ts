// One rank, for `ccl run --keep-going`. Each `--kill RANK` has that rank kill its own process, 100 steps after the last.

import { parseArgs } from 'node:util';
import { run } from '@ccl/core';
import { loadCorpus } from '@ccl/example-spam';
import { tcp } from '@ccl/tcp-backend';
import { train } from './train.js';

const { kill = [] } = parseArgs({ options: { kill: { type: 'string', multiple: true } } }).values;

await run(tcp(), async (comm) => {
  const lastStep = 100 * (kill.map(Number).indexOf(comm.rank) + 1) || Infinity;
  const { accuracy, sha256, worldRanks } = await train(comm, loadCorpus(), (step) => {
    if (step === lastStep) process.kill(process.pid, 'SIGKILL');
  });
  console.log(
    `finished on ranks ${worldRanks.join(', ')}: accuracy ${(100 * accuracy).toFixed(2)}%, SHA-256 ${sha256}`,
  );
});
