// One rank of a job of processes, which plays seeded scripts and prints what went wrong.

import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import fc from 'fast-check';
import { PATIENCE_MS, play, scripts } from '../../dist/programs.js';

const [seed, numRuns] = process.argv.slice(2).map(Number);
const failures = [];
for (const script of fc.sample(scripts(), { seed, numRuns })) {
  await run(tcp({ timeoutMs: PATIENCE_MS }), (comm) => play(comm, script, true)).catch((error) =>
    failures.push(`${JSON.stringify(script)}\n${error.message}`),
  );
}
console.log(JSON.stringify(failures));
