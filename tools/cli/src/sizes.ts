import { type Command, Option } from 'commander';
import { parseSize, wholeNumber } from './arguments.js';

interface SizeFlags {
  readonly minbytes: number;
  readonly maxbytes?: number;
  readonly stepbytes?: number;
  readonly stepfactor: number;
  readonly sizes?: number[];
}

const DEFAULT_MAX_BYTES = 64 * 2 ** 20;
const MAX_SIZES = 10_000;

/** Adds nccl-tests' flags for a sweep of sizes. */
export function withSizeFlags(command: Command, factor = 2): Command {
  return command
    .option('-b, --minbytes <size>', 'the first size', parseSize, 8)
    .option('-e, --maxbytes <size>', 'the last size (default: 64M)', parseSize)
    .option('-f, --stepfactor <factor>', 'what each size is multiplied by', wholeNumber(2), factor)
    .addOption(
      new Option('-i, --stepbytes <size>', 'what is added to each size, in place of -f')
        .argParser(parseSize)
        .conflicts('stepfactor'),
    )
    .option('--sizes <list>', 'these sizes, such as 8,1K,64M, in place of a sweep', (list) =>
      list.split(',').map(parseSize),
    );
}

export function sizesOf(command: Command): number[] {
  const flags = command.opts<SizeFlags>();
  const { sizes, minbytes, maxbytes = Math.max(minbytes, DEFAULT_MAX_BYTES), stepbytes, stepfactor } = flags;
  if (sizes) return sizes;
  const after = (size: number) => (stepbytes === undefined ? Math.max(size * stepfactor, 1) : size + stepbytes);
  const swept: number[] = [];
  for (let size = minbytes; size <= maxbytes; size = after(size)) {
    if (swept.push(size) > MAX_SIZES) command.error(`error: a sweep may have ${MAX_SIZES} sizes. Raise --stepbytes.`);
  }
  if (swept.length === 0) command.error('error: --minbytes must not be above --maxbytes');
  return swept;
}
