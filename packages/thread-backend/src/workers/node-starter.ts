import { exitedText, threwText } from '../lifeline.js';
import type { Starter, Stop } from './starter.js';
import { pack, unpack } from './thrown.js';

/** It is not written out where it is used, since a bundler for the web would then go looking for the file. */
const ENTRY = './node-worker.js';

function stopFor(error: unknown): Stop {
  if ((error as NodeJS.ErrnoException | undefined)?.code === 'ERR_WORKER_OUT_OF_MEMORY')
    return { cause: 'its worker ran out of memory' };
  return {
    cause: threwText(error),
    thrown: { error: (error as Error | undefined)?.name === 'CclError' ? unpack(pack(error)) : error },
  };
}

export const nodeStarter = (process: NodeJS.Process): Starter => ({
  locate: (program) =>
    /^[a-z][\w+.-]+:/i.test(program) ? program : process.getBuiltinModule('node:url').pathToFileURL(program).href,

  start(task, onReport) {
    const { Worker } = process.getBuiltinModule('node:worker_threads');
    // A worker inherits the flags of its process, and `--input-type` would not let it start from a file.
    const source = `import(${JSON.stringify(new URL(ENTRY, import.meta.url))})`;
    const worker = new Worker(source, { eval: true, workerData: task, name: `ccl rank ${task.handle.rank}` });
    let stop: Stop | undefined;
    worker.on('message', (message) => message?.ccl && onReport(message.ccl));
    worker.on('error', (error) => {
      stop ??= stopFor(error);
    });
    return {
      stopped: new Promise((resolve) => worker.on('exit', (code) => resolve(stop ?? { cause: exitedText(code) }))),
      terminate: () => void worker.terminate(),
    };
  },
});
