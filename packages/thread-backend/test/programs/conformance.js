// One rank of the whole conformance suite, which opens the same handle for each test.

import { conformance } from '@ccl/testkit';
import { threads } from '@ccl/thread-backend';

export async function passSuite(handle, options) {
  const tests = conformance({ backend: threads(handle), ranks: handle.ranks, ...options });
  const failures = [];
  for (const { name, run } of tests) await run().catch((error) => failures.push(`${name}: ${error.stack}`));
  return { ran: tests.length, failures };
}
