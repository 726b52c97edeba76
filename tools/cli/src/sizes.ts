import type { Command } from 'commander';
import { parseSize, wholeNumber } from './arguments.js';

export interface SizeFlags {
  readonly minbytes: number;
  readonly maxbytes?: number;
  readonly stepfactor: number;
  readonly sizes?: number[];
}

const DEFAULT_MAX_BYTES = 64 * 2 ** 20;

/** Adds nccl-tests' flags for a sweep of sizes. */
export function withSizeFlags(command: Command): Command {
  return command
    .option('-b, --minbytes <size>', 'the first size', parseSize, 8)
    .option('-e, --maxbytes <size>', 'the last size (default: 64M)', parseSize)
    .option('-f, --stepfactor <factor>', 'what each size is multiplied by', wholeNumber(2), 2)
    .option('--sizes <list>', 'these sizes, such as 8,1K,64M, in place of a sweep', (list) =>
      list.split(',').map(parseSize),
    );
}

export function sizesOf(command: Command): number[] {
  const { sizes, minbytes, maxbytes = Math.max(minbytes, DEFAULT_MAX_BYTES), stepfactor } = command.opts<SizeFlags>();
  const swept: number[] = [];
  for (let size = minbytes; size <= maxbytes; size = Math.max(size * stepfactor, 1)) swept.push(size);
  if (!sizes && swept.length === 0) command.error('error: --minbytes must not be above --maxbytes');
  return sizes ?? swept;
}
