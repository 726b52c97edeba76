import { printable } from '@ccl/core/internal';
import { Command } from 'commander';
import { wholeNumber } from '../arguments.js';
import { checkUnlaunched, launch } from '../run/launch.js';
import { examine } from './examine.js';

async function doctor({ ranks, json }: { ranks?: number; json?: boolean }): Promise<void> {
  if (ranks !== undefined) {
    checkUnlaunched();
    const args = [process.argv[1], 'doctor', ...(json ? ['--json'] : [])];
    process.exitCode = await launch({ ranks, args, prefix: false });
    return;
  }
  const { findings, speaks } = await examine();
  // A launcher ends the job when any rank fails, and would cut the report short.
  if (!speaks) return;
  const width = Math.max(...findings.map(({ topic }) => topic.length));
  for (const finding of findings) {
    const { topic, verdict, text } = finding;
    console.log(json ? JSON.stringify(finding) : `${verdict.padEnd(8)} ${topic.padEnd(width)}  ${printable(text)}`);
  }
  if (findings.some(({ verdict }) => verdict === 'problem')) process.exitCode = 1;
}

export const doctorCommand = new Command('doctor')
  .description('report what this host offers, and each problem with its fix; under a launcher, check every link too')
  .option('-n, --ranks <count>', 'local ranks to start; leave it out under another launcher', wholeNumber(1))
  .option('--json', 'print one object a line')
  .addHelpText('after', '\nExample:\n  srun --nodes 2 --ntasks-per-node 8 npx ccl doctor')
  .action(doctor);
