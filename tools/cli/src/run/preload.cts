// Each rank loads this first. Node queues what it cannot write to a pipe at once, and drops that when the process exits.
// Blocking loses nothing, and makes a rank wait where its output is not being read.

if (require('node:worker_threads').isMainThread) {
  for (const stream of [process.stdout, process.stderr])
    (stream as { _handle?: { setBlocking?(blocks: boolean): void } })._handle?.setBlocking?.(true);
  // A rank's workers and child processes inherit these arguments.
  process.execArgv = process.execArgv.filter((argument) => argument !== `--require=${__filename}`);
}
