// Usage: launch.js DATA. It runs a program of sundry.js on 3 threads, and prints each rank's outcome.

import { runThreadsSettled } from '@ccl/thread-backend';

const outcomes = await runThreadsSettled(new URL('sundry.js', import.meta.url), {
  ranks: 3,
  data: JSON.parse(process.argv[2]),
});
console.log(JSON.stringify(outcomes.map(({ value, reason }) => reason?.message ?? value)));
