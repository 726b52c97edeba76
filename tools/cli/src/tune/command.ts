import { accessSync, constants, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { reasonText } from '@ccl/core/internal';
import { Command } from 'commander';
import { linkOptions, wholeNumber } from '../arguments.js';
import { checkUnlaunched, launch } from '../run/launch.js';
import { sizesOf, withSizeFlags } from '../sizes.js';
import { type Search, tune } from './search.js';

interface Flags extends Omit<Search, 'sizes'> {
  readonly ranks?: number;
  readonly bind?: boolean;
  readonly output: string;
}

async function tuneTo({ ranks, bind, output, transport, engine }: Flags, command: Command): Promise<void> {
  const sizes = [...new Set(sizesOf(command))].sort((a, b) => a - b);
  if (ranks !== undefined) {
    checkUnlaunched();
    const flags = Object.entries({ output, transport, engine, sizes }).flatMap(([name, value]) =>
      value ? [`--${name}=${value}`] : [],
    );
    process.exitCode = await launch({ ranks, bind, args: [process.argv[1], 'tune', ...flags], prefix: false });
    return;
  }
  try {
    accessSync(dirname(output), constants.W_OK);
    const tuning = await tune({ sizes, transport, engine });
    if (!tuning) return;
    writeFileSync(output, `${JSON.stringify(tuning, undefined, 2)}\n`);
    console.log(`# To use it, set CCL_TUNING=${output} on every rank.`);
  } catch (error) {
    command.error(`ccl tune: ${reasonText(error)}`);
  }
}

export const tuneCommand = linkOptions(withSizeFlags(new Command('tune'), 4))
  .description('measure the algorithms and tile sizes on this job, and write a file for CCL_TUNING')
  .option('-n, --ranks <count>', 'local ranks to start; leave it out under another launcher', wholeNumber(2))
  .option('--bind', 'pin each rank to its own cores, on one NUMA node')
  .option('--output <file>', 'where rank 0 writes it', 'ccl-tuning.json')
  .addHelpText('after', '\nExample:\n  ccl tune -n 8 --output tuning.json')
  .action(tuneTo);
