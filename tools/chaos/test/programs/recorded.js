// Usage: recorded.js SEED COUNT FOLDER. It plays random scripts, and prints what this rank saw in each.

import { join } from 'node:path';
import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { PATIENCE_MS } from '../../dist/programs.js';
import { playSeen, scriptsOf } from './seen.js';

const [seed, count, folder] = process.argv.slice(2);
const seen = [];
for (const [index, script] of scriptsOf(Number(seed), Number(count)).entries()) {
  process.env.CCL_RECORD = join(folder, `${index}`);
  seen.push(...(await run(tcp({ timeoutMs: PATIENCE_MS }), (comm) => playSeen(comm, script))));
}
console.log(JSON.stringify(seen));
