// One rank of `crowd.ts`. It waits to be told to start, so that loading Node is timed apart from joining the job.

import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';

/** What a rank holds at some stage. */
export interface Usage {
  readonly descriptors: number;
  readonly residentMiB: number;
  /** A page that several processes share is divided between them. */
  readonly proportionalMiB: number;
}

function usage(): Usage {
  const memory = readFileSync('/proc/self/smaps_rollup', 'utf8');
  const mib = (field: string) => Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(memory)?.[1]) / 1024;
  return { descriptors: readdirSync('/proc/self/fd').length, residentMiB: mib('Rss'), proportionalMiB: mib('Pss') };
}

async function endStage(): Promise<void> {
  process.send?.(usage());
  await once(process, 'message');
}

const abandon = () => process.exit(1);
process.on('disconnect', abandon);
await endStage();
await run(tcp(), async (comm) => {
  await endStage();
  const { output } = await comm.allReduce(new Int32Array(Number(process.argv[2]) / 4).fill(comm.rank + 1));
  if (output.some((sum) => sum !== (comm.size * (comm.size + 1)) / 2)) throw new Error('the sum is wrong');
  await endStage();
});
process.off('disconnect', abandon).disconnect();
