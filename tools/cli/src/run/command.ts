import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CclError } from '@ccl/core';
import { isRecordName, reasonText } from '@ccl/core/internal';
import { wholeNumber } from '../arguments.js';
import { type Launch, launch } from './launch.js';
import { ScriptCommand } from './script-command.js';

type Flags = Pick<Launch, 'ranks' | 'bind' | 'keepGoing' | 'restart' | 'prefix' | 'logDir'> & {
  readonly record?: string;
};

/** Each rank replaces its own record, but an earlier job may have had more ranks. */
function emptied(folder: string): string {
  try {
    mkdirSync(folder, { recursive: true });
    for (const name of readdirSync(folder).filter(isRecordName)) rmSync(join(folder, name));
  } catch (cause) {
    throw new CclError('UNAVAILABLE', `cannot keep records in ${folder}: ${reasonText(cause)}`, { cause });
  }
  return resolve(folder);
}

export const runCommand = new ScriptCommand('run')
  .description('start a script as the ranks of one job on this machine')
  .requiredOption('-n, --ranks <count>', 'how many ranks to start', wholeNumber(1))
  .option('--bind', 'pin each rank to its own cores, on one NUMA node')
  .option('--keep-going', 'let the other ranks go on when one fails, and succeed if any does')
  .option(
    '--restart <times>',
    'replace a rank that fails by a newcomer, at most so many times in all; implies --keep-going',
    wholeNumber(0),
  )
  .option('--no-prefix', 'leave out the [rank] before each line')
  .option('--log-dir <folder>', "also write each rank's output to a file there")
  .option('--record <folder>', 'record what timing decides, for ccl replay')
  .withScript('a script that uses tcp() or cuda(), in JavaScript or TypeScript', 'the port plus the rank, from 9229')
  .showHelpAfterError('(options go before the script: ccl run -n 4 train.js)')
  .addHelpText('after', '\nExample:\n  ccl run -n 4 train.js --epochs 3')
  .action(async (script: string, args: string[], flags: Flags, command: ScriptCommand) => {
    const nodeOptions = command.nodeOptionsFor(script, flags.ranks);
    const env = flags.record === undefined ? undefined : { CCL_RECORD: emptied(flags.record) };
    process.exitCode = await launch({ ...flags, args: [script, ...args], nodeOptions, env });
  });
