import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { exitOf } from '../run/launch.js';
import { ScriptCommand } from '../run/script-command.js';

async function replay(
  folder: string,
  script: string,
  args: string[],
  { runOn }: { runOn?: boolean },
  command: ScriptCommand,
): Promise<void> {
  const standIn = new URL(
    `./replay/stand-in.js?${new URLSearchParams({ folder: resolve(folder), runOn: `${runOn}` })}`,
    import.meta.url,
  );
  const options = [`--import=${standIn}`, ...command.nodeOptionsFor(script, 1)(0)];
  const child = spawn(process.execPath, [...options, script, ...args], { stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  process.exitCode = (await exitOf(child)).status;
}

export const replayCommand = new ScriptCommand('replay')
  .description('run all the ranks of a recorded job in one process, with all that timing decided there decided alike')
  .argument('<folder>', 'what ccl run --record, or CCL_RECORD, wrote')
  .option('--run-on', 'let a rank that was killed go on from its last call, to whatever it did next')
  .withScript('the script that was recorded', 'the port, or 9229')
  .addHelpText('after', '\nExample:\n  ccl replay --inspect-brk crash/ train.js --epochs 3')
  .action(replay);
