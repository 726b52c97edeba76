import { fileURLToPath } from 'node:url';
import type { Algorithm, DType, ReduceOp } from '@ccl/core';
import { ALGORITHMS, DTYPES, isReduction, opsOf, REDUCE_OPS } from '@ccl/core/internal';
import { Command } from 'commander';
import { choice, dtypeOption, linkOptions, oneOf, wholeNumber } from '../arguments.js';
import { shapeOf } from '../operations.js';
import { checkUnlaunched, launch } from '../run/launch.js';
import { sizesOf, withSizeFlags } from '../sizes.js';
import { EXERCISES, objectionTo } from './exercises.js';
import { type Job, runJob } from './job.js';
import { THREAD_WARM_UP_MS } from './timing.js';

interface Flags extends Omit<Job, 'operation' | 'sizes' | 'variants' | 'notes'> {
  readonly datatype: DType | 'all';
  readonly op: ReduceOp | 'all';
  readonly algorithm: Algorithm | 'auto' | 'all';
  readonly warmup_iters?: number;
  readonly bind?: boolean;
}

const OPERATIONS = Object.keys(EXERCISES);

/** With `all`, a pairing that does not exist is left out. One that is asked for by name is refused by the call. */
function typingsOf(operation: string, { datatype, op }: Flags, isOpGiven: boolean) {
  const { like, opsOf: ownOps } = EXERCISES[operation];
  const reduces = isReduction(shapeOf(like).call);
  return (datatype === 'all' ? DTYPES : [datatype]).flatMap((dtype) => {
    const possible = (ownOps ?? opsOf)(dtype);
    const asked = op === 'all' ? possible : ownOps && !isOpGiven ? possible.slice(0, 1) : [op];
    const ops: readonly ReduceOp[] = reduces ? asked : ['sum'];
    return ops
      .filter((each) => !reduces || (datatype !== 'all' && !ownOps) || possible.includes(each))
      .map((each) => ({ dtype, op: each }));
  });
}

async function bench(operation: string, flags: Flags, command: Command): Promise<void> {
  if (flags.ranks !== undefined) checkUnlaunched('The number of calls, which is -n in nccl-tests, is --iters here.');
  if (flags.devices && (flags.backend !== 'cuda' || flags.ranks))
    command.error('error: --devices needs --backend cuda, and replaces -n');
  if (flags.bind && flags.backend === 'threads') command.error('error: --bind pins processes, and cannot pin threads');
  if (flags.rewrite && flags.backend === 'cuda') command.error('error: --rewrite is for host memory');
  const asked = flags.algorithm === 'all' ? ALGORITHMS : [flags.algorithm];
  const algorithms = asked.filter((algorithm) => !objectionTo(algorithm, operation));
  const notes = asked.flatMap((each) =>
    algorithms.includes(each) ? [] : `${each} does not apply: ${objectionTo(each, operation)}`,
  );
  if (algorithms.length === 0 && flags.algorithm !== 'all') command.error(`error: ${notes[0]}`);
  const variants = typingsOf(operation, flags, command.getOptionValueSource('op') !== 'default').flatMap((typing) =>
    (algorithms.length > 0 ? algorithms : (['auto'] as const)).map((algorithm) => ({ ...typing, algorithm })),
  );
  if (variants.length === 0) command.error(`error: ${operation} cannot take ${flags.datatype} with ${flags.op}`);
  const sizes = operation === 'barrier' ? [0] : sizesOf(command);
  const warmUpMs = flags.backend === 'threads' ? THREAD_WARM_UP_MS : undefined;
  const job: Job = { ...flags, operation, sizes, variants, notes, warmupIters: flags.warmup_iters, warmUpMs };
  if (flags.ranks !== undefined && flags.backend !== 'simulator' && flags.backend !== 'threads') {
    const args = [fileURLToPath(new URL('./bench/rank.js', import.meta.url)), JSON.stringify(job)];
    process.exitCode = await launch({ ranks: flags.ranks, args, prefix: false, bind: flags.bind });
  } else process.exitCode = await runJob(job);
}

export const benchCommand = linkOptions(withSizeFlags(new Command('bench')))
  .description('time an operation over a sweep of sizes, and check its results')
  .argument('<operation>', OPERATIONS.join(', '), oneOf(OPERATIONS))
  .option('-n, --ranks <count>', 'local ranks to start; leave it out under another launcher', wholeNumber(1))
  .addOption(dtypeOption('all'))
  .addOption(choice('-o, --op <op>', 'the reduction', [...REDUCE_OPS, 'all']).default('sum'))
  .option(
    '-r, --root <rank>',
    'the root, or all',
    (text) => (/^\s*all\s*$/i.test(text) ? 'all' : wholeNumber(0)(text)),
    0,
  )
  .option(
    '--iters <count>',
    'time this many calls (default: the median of 5 batches of at least 10 ms)',
    wholeNumber(1),
  )
  .option(
    '-w, --warmup_iters <count>',
    'calls before the timing (default: 5 with --iters, else 100 ms of them)',
    wholeNumber(0),
  )
  .option('-c, --check <count>', 'how often to check the results, before the timing and after it', wholeNumber(0), 1)
  .option('--no-in-place', 'measure only out of place')
  .addOption(choice('--algorithm <name>', 'the algorithm', ['auto', ...ALGORITHMS, 'all']).default('auto'))
  .addOption(choice('--backend <name>', 'the backend', ['tcp', 'threads', 'simulator', 'cuda']).default('tcp'))
  .option('--devices <list>', 'with cuda, run a rank on each of these GPUs in one process, such as 0,0,1', (list) =>
    list.split(',').map(wholeNumber(0)),
  )
  .option('--prepared', 'use prepare(), and buffers from device.alloc', false)
  .option('--rewrite', 'copy the input afresh before each call, inside the timing', false)
  .option('--bind', 'pin each rank to its own cores, on one NUMA node')
  .option('--json', 'print one object a line', false)
  .option('--html <file>', 'write a page with plots of latency and bandwidth')
  .addHelpText('after', '\nExample:\n  ccl bench all_reduce -n 2 -b 8 -e 64M -f 2')
  .action(bench);
