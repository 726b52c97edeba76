// One process that `ccl bench -n` has started. Its one argument is the job, as JSON.

import { runJob } from './job.js';

process.exitCode = await runJob(JSON.parse(process.argv[2]));
