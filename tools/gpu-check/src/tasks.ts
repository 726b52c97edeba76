import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { hostLocalJob } from '@ccl/tcp-backend/launcher';
import type { Task } from './worker.js';

export interface Line {
  readonly passed?: string;
  readonly failed?: string;
  readonly op?: string;
  readonly dtype?: string;
  readonly ranks?: number;
  readonly bytes?: number;
  readonly us?: number;
  readonly ofCopy?: number;
  readonly busbw?: number;
  readonly gpus?: number;
  /** Whether every stream has ended its work after a peer was killed. */
  readonly hasDrained?: boolean;
}

/** The whole check takes no longer than this. */
const TOTAL_SECONDS = 465;

/** The lines of JSON that a command prints, and one more if it fails or outlasts its time. Undefined if it is not there. */
export function linesOf(
  [file, ...args]: readonly string[],
  mostSeconds: number,
  variables = {},
): Promise<Line[] | undefined> {
  const seconds = Math.floor(Math.min(mostSeconds, TOTAL_SECONDS - performance.now() / 1000));
  if (seconds < 1) return Promise.resolve([{ failed: 'no time was left for it' }]);
  const options = {
    env: { ...process.env, ...variables },
    timeout: 1000 * seconds,
    killSignal: 'SIGKILL',
    maxBuffer: 2 ** 26,
  } as const;
  return new Promise((resolve) => {
    execFile(file, args, options, (error, stdout, stderr) => {
      if (error?.code === 'ENOENT') return resolve(undefined);
      const [json, other] = [true, false].map((isJson) =>
        stdout.split('\n').filter((line) => /^\{.*\}$/.test(line) === isJson),
      );
      const cause = error?.killed
        ? `it took over ${seconds} s`
        : `it ended with ${error?.signal ?? error?.code}: ${(other.join('\n') + stderr).trim().slice(-1500)}`;
      resolve([...json.map((line): Line => JSON.parse(line)), ...(error ? [{ failed: cause }] : [])]);
    });
  });
}

/** Runs a task in processes of its own, so that a crash or a broken GPU context ends only that. */
export async function runTask(
  task: Task,
  seconds: number,
  wrapper: readonly string[] = [],
): Promise<Line[] | undefined> {
  const command = [
    ...wrapper,
    process.execPath,
    fileURLToPath(import.meta.resolve('./worker.js')),
    JSON.stringify(task),
  ];
  // Ranks take the GPU of their local rank, so they share one if they see no other.
  const visible = task.gpus ? {} : { CUDA_VISIBLE_DEVICES: process.env.CUDA_VISIBLE_DEVICES?.split(',')[0] ?? '0' };
  if (!task.processes) return linesOf(command, seconds, visible);
  const job = await hostLocalJob(task.ranks);
  const ranks = Array.from({ length: task.ranks }, (_, rank) =>
    linesOf(command, seconds, { ...job.environment(rank), ...visible }).finally(() => job.exited(rank)),
  );
  const [first = [], ...others] = await Promise.all(ranks).finally(() => job.close());
  const survivors = task.check === 'kill' ? others.slice(0, -1) : others;
  return [...first, ...survivors.flatMap((lines) => lines?.filter(({ failed }) => failed) ?? [])];
}
