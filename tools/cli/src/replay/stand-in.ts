// `ccl replay` loads this before the script. It puts the record's ranks in place of `tcp()` and `cuda()`.

import { isMainThread } from 'node:worker_threads';
import { CclError } from '@ccl/core';
import { setStandIn } from '@ccl/core/internal';
import { readRecord } from '@ccl/inprocess';
import { replayOf } from '@ccl/inprocess/internal';

function standIn(settings: URLSearchParams): void {
  const record = readRecord(settings.get('folder') as string);
  const replayer = replayOf(record, {
    onVanished: ({ message }) => console.error('%s', `ccl: ${message}`),
    runsOn: settings.get('runOn') === 'true',
  });
  setStandIn({
    async open() {
      if (replayer.opened < record.openings) return replayer.open();
      throw new CclError('MISMATCH', `the script opens more backends than the ${record.openings} of its record`);
    },
  });

  // The ranks share this process, so what would end it ends only the rank's program.
  const { exit, kill } = process;
  const endRank = (call: string): never => {
    throw new Error(`${call} ends this rank's part in the replay`);
  };
  process.exit = (status) => (replayer.isPlaying ? endRank(`process.exit(${status ?? ''})`) : exit(status));
  process.kill = (pid, signal) =>
    pid !== process.pid || signal === 0 || !replayer.isPlaying
      ? kill.call(process, pid, signal)
      : signal === 'SIGSTOP' || endRank(`process.kill(process.pid, ${signal})`);

  process.on('exit', (status) => {
    if (status !== 0 || replayer.opened > 0) return;
    console.error('ccl: nothing was replayed, since the script opened neither tcp() nor cuda() on its main thread');
    process.exitCode = 1;
  });
}

// The script's workers and child processes inherit these arguments.
process.execArgv = process.execArgv.filter((argument) => !argument.includes('/replay/stand-in.js?'));
try {
  if (isMainThread) standIn(new URL(import.meta.url).searchParams);
} catch (error) {
  if (!(error instanceof CclError)) throw error;
  console.error('%s', `ccl: ${error.message}`);
  process.exit(1);
}
