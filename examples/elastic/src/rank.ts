// One rank. Each `--kill RANK` has that world rank kill its own process, 100 steps after the last. Under `ccl run --keep-going`
// the others go on without it. Under `ccl run --restart`, with `--size`, they wait for its replacement.

import { parseArgs } from 'node:util';
import { run } from '@ccl/core';
import { loadCorpus } from '@ccl/example-spam';
import { tcp } from '@ccl/tcp-backend';
import { train } from './train.js';

const { kill = [], size } = parseArgs({
  options: { kill: { type: 'string', multiple: true }, size: { type: 'string' } },
}).values;
// A newcomer loads its data before it asks to join, so that nobody waits for that.
const shardOf = loadCorpus();

await run(tcp(), async (comm) => {
  const lastStep = 100 * (kill.map(Number).indexOf(comm.worldRanks[comm.rank]) + 1) || Infinity;
  const beforeStep = (step: number) => step === lastStep && process.kill(process.pid, 'SIGKILL');
  const { accuracy, sha256, worldRanks } = await train(comm, shardOf, beforeStep, {
    size: size === undefined ? undefined : Number(size),
  });
  console.log(
    `finished on ranks ${worldRanks.join(', ')}: accuracy ${(100 * accuracy).toFixed(2)}%, SHA-256 ${sha256}`,
  );
});
