import { tcp } from '@ccl/tcp-backend';
import { conformance } from '@ccl/testkit';

const failures = [];
const tests = conformance({
  backend: tcp({ timeoutMs: 60_000 }),
  ranks: Number(process.env.CCL_WORLD_SIZE),
  seed: 7,
  runs: 100,
});
for (const { name, run } of tests) await run().catch((error) => failures.push(`${name}: ${error.message}`));
console.log(JSON.stringify({ ran: tests.length, failures }));
