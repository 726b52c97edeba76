import { fileURLToPath } from 'node:url';
import { ALGORITHMS, DTYPES, REDUCE_OPS } from '@ccl/core/backend';
import { Command } from 'commander';
import { choice, oneOf, wholeNumber } from '../arguments.js';
import { launch } from '../launch.js';
import { OPERATION_NAMES, type OperationName } from '../operations.js';
import { sizesOf, withSizeFlags } from '../sizes.js';
import { type Job, runJob } from './job.js';

interface Flags extends Omit<Job, 'operation' | 'sizes' | 'dtype'> {
  readonly datatype: Job['dtype'];
  readonly bind?: boolean;
}

export const benchCommand = withSizeFlags(new Command('bench'))
  .description('time a collective over a sweep of sizes, and check its results')
  .argument('<operation>', OPERATION_NAMES.join(', '), oneOf(OPERATION_NAMES))
  .option('-n, --ranks <count>', 'local ranks to start; leave it out under another launcher', wholeNumber(1))
  .addOption(choice('-d, --datatype <dtype>', 'the elements', DTYPES).default('f32'))
  .addOption(choice('-o, --op <op>', 'the reduction', REDUCE_OPS).default('sum'))
  .option('-r, --root <rank>', 'the root', wholeNumber(0), 0)
  .addOption(choice('--algorithm <name>', 'the algorithm', ['auto', ...ALGORITHMS]).default('auto'))
  .addOption(choice('--backend <name>', 'the backend', ['tcp', 'simulator', 'cuda']).default('tcp'))
  .option('--devices <list>', 'with cuda, run a rank on each of these GPUs in one process, such as 0,0,1', (list) =>
    list.split(',').map(wholeNumber(0)),
  )
  .addOption(choice('--transport <name>', 'the links', ['auto', 'tcp', 'shm']))
  .addOption(choice('--engine <name>', 'the engine', ['auto', 'native', 'portable']))
  .option('--prepared', 'use prepare() and start()', false)
  .option('--rewrite', 'copy the input afresh before each call, inside the timing', false)
  .option('--bind', 'pin each rank to a core')
  .option('--json', 'print one object a line', false)
  .addHelpText('after', '\nExample:\n  ccl bench all_reduce -n 2 -b 8 -e 64M -f 2')
  .action(async (operation: OperationName, flags: Flags, command: Command) => {
    const sizes = sizesOf(command);
    if (flags.devices && (flags.backend !== 'cuda' || flags.ranks))
      command.error('error: --devices needs --backend cuda, and replaces -n');
    if (flags.rewrite && flags.backend === 'cuda') command.error('error: --rewrite is for host memory');
    const job: Job = { ...flags, operation, sizes, dtype: flags.datatype };
    const script = new URL('./bench/rank.js', import.meta.url);
    if (flags.ranks !== undefined && flags.backend !== 'simulator') {
      process.exitCode = await launch({
        ranks: flags.ranks,
        args: [fileURLToPath(script), JSON.stringify(job)],
        prefix: false,
        bind: flags.bind,
      });
    } else process.exitCode = await runJob(job);
  });
