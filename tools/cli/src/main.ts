import { createRequire } from 'node:module';
import { CclError } from '@ccl/core';
import { Command } from 'commander';
import { benchCommand } from './bench/command.js';
import { buildCommand } from './build-command.js';
import { doctorCommand } from './doctor/command.js';
import { replayCommand } from './replay/command.js';
import { runCommand } from './run/command.js';
import { simCommand } from './sim/command.js';
import { statusCommand } from './status/command.js';
import { tuneCommand } from './tune/command.js';

// The reader of a pipe, such as head, may stop early. That ends a command in silence, as SIGPIPE would.
for (const stream of [process.stdout, process.stderr])
  stream.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    if (code !== 'EPIPE' && stream !== process.stderr)
      console.error(`ccl: cannot write to standard output: ${message}`);
    process.exit(code === 'EPIPE' ? 141 : 1);
  });

const program = new Command('ccl')
  .description('Collective communication for TypeScript')
  .version(createRequire(import.meta.url)('../package.json').version)
  .enablePositionalOptions();
try {
  await program
    .addCommand(runCommand)
    .addCommand(statusCommand)
    .addCommand(replayCommand)
    .addCommand(benchCommand)
    .addCommand(tuneCommand)
    .addCommand(simCommand)
    .addCommand(doctorCommand)
    .addCommand(buildCommand)
    .parseAsync();
} catch (error) {
  if (!(error instanceof CclError)) throw error;
  program.error(`ccl: ${error.message}`);
}
