// It times the programs that its arguments name: as one rank of a job, or after `--threads N` on that many threads.

import { parseArgs } from 'node:util';
import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { runThreads } from '@ccl/thread-backend';
import timePrograms from './program-timing.js';

const { values, positionals: named } = parseArgs({ options: { threads: { type: 'string' } }, allowPositionals: true });

if (values.threads)
  await runThreads(new URL('program-timing.js', import.meta.url), { ranks: Number(values.threads), data: named });
else await run(tcp(), (comm) => timePrograms(comm, named));
