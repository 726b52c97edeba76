import { Command } from 'commander';
import { wholeNumber } from './arguments.js';
import { launch } from './launch.js';

export const runCommand = new Command('run')
  .description('start a script as the ranks of one job on this machine')
  .requiredOption('-n, --ranks <count>', 'how many ranks to start', wholeNumber(1))
  .option('--bind', 'pin each rank to its own cores, on one NUMA node')
  .option('--keep-going', 'let the other ranks go on when one fails, and succeed if any does')
  .argument('<script>', 'a script that uses tcp()')
  .argument('[args...]', "the script's own arguments")
  .passThroughOptions()
  .showHelpAfterError('(options go before the script: ccl run -n 4 train.js)')
  .addHelpText('after', '\nExample:\n  ccl run -n 4 train.js --epochs 3')
  .action(async (script: string, args: string[], flags: { ranks: number; bind?: boolean; keepGoing?: boolean }) => {
    process.exitCode = await launch({ ...flags, args: [script, ...args], prefix: true });
  });
