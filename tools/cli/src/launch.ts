import { type ChildProcess, spawn } from 'node:child_process';
import { constants } from 'node:os';
import { createInterface } from 'node:readline';
import { hostLocalJob } from '@ccl/tcp-backend/launcher';
import { placeRanks, readProcessors } from './placement.js';
import { expectTraces } from './traces.js';

/** After a rank fails, the others get this long to end by themselves, and as long again after SIGTERM. */
const GRACE_MS = 3000;
/** Something that a rank started may hold its output open after the rank has gone. */
const OUTPUT_LINGER_MS = 1000;
const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR2'] as const;

export interface Launch {
  readonly ranks: number;
  /** Node's arguments. */
  readonly args: readonly string[];
  /** Puts `[rank]` before each line of output. */
  readonly prefix: boolean;
  /** Pins each rank to its own cores, on one NUMA node. */
  readonly bind?: boolean | undefined;
  /** Leaves the others running when a rank fails. The job then succeeds if any rank does. */
  readonly keepGoing?: boolean | undefined;
}

interface Exit {
  readonly rank: number;
  readonly status: number;
  readonly text: string;
}

/** Runs local ranks to their end, and gives the status for the whole job. */
export async function launch(options: Launch): Promise<number> {
  const cores = options.bind ? placeRanks(readProcessors(), options.ranks) : undefined;
  const job = await hostLocalJob(options.ranks);
  const joinTraces = expectTraces(options.ranks);
  const children = Array.from({ length: options.ranks }, (_, rank) => {
    const pin = cores ? ['taskset', '--cpu-list', cores[rank].join()] : [];
    const [command, ...args] = [...pin, process.execPath, ...options.args];
    const child = spawn(command, args, {
      env: { ...process.env, ...job.environment(rank) },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    relay(child, options.prefix ? `[${rank}] ` : '');
    return child;
  });

  const stopper = new Stopper(children);
  for (const signal of FORWARDED) process.on(signal, stopper.forward);
  process.on('exit', stopper.kill);
  const failures: Exit[] = [];
  await Promise.all(
    children.map(async (child, rank) => {
      const closed = new Promise((resolve) => child.once('close', resolve));
      const exit = await exitOf(child, rank);
      job.exited(rank);
      if (exit.status !== 0 && !stopper.hasSignalled) failures.push(exit);
      if (exit.status !== 0 && options.keepGoing) console.error(`ccl: rank ${rank} ${exit.text}`);
      else if (exit.status !== 0) stopper.stopSoon();
      const timer = setTimeout(() => {
        for (const stream of [child.stdout, child.stderr]) if (!stream?.isPaused()) stream?.destroy();
      }, OUTPUT_LINGER_MS);
      await closed;
      clearTimeout(timer);
    }),
  );
  for (const signal of FORWARDED) process.off(signal, stopper.forward);
  process.off('exit', stopper.kill);
  await job.close();
  joinTraces();

  if (options.keepGoing && failures.length < options.ranks) return 0;
  // A rank that only loses a peer ends with 1, as any uncaught error does, so another status is the likelier cause.
  const cause = failures.find(({ status }) => status !== 1) ?? failures.at(0);
  if (cause && !options.keepGoing) console.error(`ccl: rank ${cause.rank} ${cause.text}`);
  return cause?.status ?? 0;
}

/** Passes signals on, and ends the ranks that outstay a failure. */
class Stopper {
  /** Whether a rank's end may be this launcher's own doing. */
  hasSignalled = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly children: readonly ChildProcess[]) {}

  readonly forward = (signal: NodeJS.Signals): void => {
    for (const child of this.children) child.kill(signal);
  };

  readonly kill = (): void => this.forward('SIGKILL');

  stopSoon(): void {
    this.timer ??= setTimeout(() => {
      this.hasSignalled = true;
      this.forward('SIGTERM');
      setTimeout(this.kill, GRACE_MS).unref();
    }, GRACE_MS).unref();
  }
}

function exitOf(child: ChildProcess, rank: number): Promise<Exit> {
  return new Promise((resolve) => {
    child.on('error', (error) => resolve({ rank, status: 127, text: `could not be started: ${error.message}` }));
    child.once('exit', (code, signal) =>
      resolve(
        signal
          ? { rank, status: 128 + constants.signals[signal], text: `was ended by ${signal}` }
          : { rank, status: code ?? 1, text: `exited with status ${code}` },
      ),
    );
  });
}

/** Copies whole lines, so that ranks never interleave within one. */
function relay(child: ChildProcess, prefix: string): void {
  for (const name of ['stdout', 'stderr'] as const) {
    const input = child[name];
    if (input)
      createInterface({ input, crlfDelay: Infinity }).on('line', (line) => process[name].write(`${prefix}${line}\n`));
  }
}
