import { type ChildProcess, spawn } from 'node:child_process';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { CclError } from '@ccl/core';
import { Environment, launcherOf } from '@ccl/tcp-backend/internal';
import { hostLocalJob } from '@ccl/tcp-backend/launcher';
import { placeRanks, readProcessors } from '../placement.js';
import { JobFolder } from '../status/job-folder.js';
import { Groups, HAS_GROUPS } from './groups.js';
import { openLogs } from './logs.js';
import { openOutlets, Relay } from './output.js';
import { expectTraces } from './traces.js';

const PRELOAD = `--require=${fileURLToPath(new URL('./run/preload.cjs', import.meta.url))}`;

export interface Launch {
  readonly ranks: number;
  /** The script and its arguments. */
  readonly args: readonly string[];
  /** Node's own options for a rank. */
  readonly nodeOptions?: ((rank: number) => readonly string[]) | undefined;
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Puts `[rank]` before each line of output. */
  readonly prefix: boolean;
  /** Where to keep a copy of each rank's output. */
  readonly logDir?: string | undefined;
  /** Pins each rank to its own cores, on one NUMA node. */
  readonly bind?: boolean | undefined;
  /** Leaves the others running when a rank fails. The job then succeeds if any rank does. */
  readonly keepGoing?: boolean | undefined;
  /** How many times in all a rank that fails is replaced by a newcomer. It implies `keepGoing`. */
  readonly restart?: number | undefined;
}

interface Exit {
  readonly status: number;
  readonly text: string;
}

/** Refuses `-n` in a process that is one of several ranks, each of which would start a job of its own. */
export function checkUnlaunched(advice = ''): void {
  const env = new Environment(process.env);
  const { name, rank, size, started } = launcherOf(env);
  if (!(started?.(env) ?? env.text(rank) !== undefined) || !(Number(env.text(size)) > 1)) return;
  const cause = `-n starts ranks, and this process is already one of the ${env.text(size)} that ${name} has started`;
  throw new CclError('INVALID_ARGUMENT', `${cause}. Leave it out.${advice && ` ${advice}`}`);
}

export function exitOf(child: ChildProcess): Promise<Exit> {
  return new Promise((resolve) => {
    child.on('error', (error) => resolve({ status: 127, text: `could not be started: ${error.message}` }));
    child.once('exit', (code, signal) =>
      resolve(
        signal
          ? { status: 128 + constants.signals[signal], text: `was ended by ${signal}` }
          : { status: code ?? 1, text: `exited with status ${code}` },
      ),
    );
  });
}

/** Runs local ranks to their end, and gives the status for the whole job. */
export async function launch(options: Launch): Promise<number> {
  const { ranks, logDir } = options;
  const keepGoing = options.keepGoing || options.restart !== undefined;
  let restarts = 0;
  const cores = options.bind ? placeRanks(readProcessors(), ranks) : undefined;
  const job = await hostLocalJob(ranks);
  const [outlets, joinTraces] = [openOutlets(), expectTraces()];
  const failures: (Exit & { readonly rank: number })[] = [];
  const copying: Promise<unknown>[] = [];
  let logFailure: CclError | undefined;
  const onLogFailure = (error: CclError) => {
    if (!logFailure) groups.stop();
    logFailure ??= error;
  };
  const logs = logDir === undefined ? undefined : openLogs(logDir, ranks, onLogFailure);
  const folder = JobFolder.create(options.args);
  const groups = new Groups(folder?.path);

  /** A newcomer takes over the `seat` of the rank that it replaces: its local rank and its cores. */
  async function runRank(rank: number, seat: number, environment: Record<string, string>): Promise<void> {
    const pin = cores ? ['taskset', '--cpu-list', cores[seat].join()] : [];
    const [command, ...args] = [
      ...pin,
      process.execPath,
      PRELOAD,
      ...(options.nodeOptions?.(seat) ?? []),
      ...options.args,
    ];
    const child = spawn(command, args, {
      env: { ...process.env, ...options.env, ...environment, CCL_STATUS: folder?.newStatusFile(rank) },
      stdio: [rank === 0 ? 'inherit' : 'ignore', 'pipe', 'pipe'],
      detached: HAS_GROUPS,
    });
    groups.add(child);
    folder?.update(rank, { pid: child.pid });
    const log = logs?.(rank);
    const relays = (['stdout', 'stderr'] as const).flatMap((name) => {
      const input: Readable | null | undefined = child[name];
      if (log) input?.on('data', log.append);
      return input ? new Relay(input, outlets[name], options.prefix ? `[${rank}] ` : '') : [];
    });
    const exit = await exitOf(child);
    const hasFailed = exit.status !== 0;
    job.exited(rank);
    groups.onExit(child, hasFailed);
    folder?.update(rank, { pid: child.pid, ending: `it ${exit.text}` });
    if (hasFailed && !groups.hasSignalled) failures.push({ rank, ...exit });
    if (hasFailed && !keepGoing) groups.stopSoon();
    for (const relay of relays) relay.linger();
    const copied = Promise.all(relays.map(({ ended }) => ended));
    const isReplaced = hasFailed && !job.hasEnded && !groups.hasSignalled && restarts < (options.restart ?? 0);
    const next = isReplaced ? job.newcomer(seat) : undefined;
    const news = `ccl: rank ${rank} ${exit.text}${next ? `, and rank ${next.rank} replaces it` : ''}`;
    copying.push(copied.then(log?.close).then(() => hasFailed && keepGoing && outlets.stderr.say(news)));
    if (!next) return;
    restarts++;
    await runRank(next.rank, seat, next.environment);
  }

  await Promise.all(Array.from({ length: ranks }, (_, rank) => runRank(rank, rank, job.environment(rank))));
  groups.close();
  folder?.remove();
  await Promise.all([job.close(), ...copying]);
  const summary = joinTraces(ranks + restarts);
  if (summary) outlets.stderr.say(summary);
  if (logFailure) throw logFailure;

  if (keepGoing && failures.length < ranks + restarts) return 0;
  // A rank that only loses a peer ends with 1, as any uncaught error does, so another status is the likelier cause.
  const cause = failures.find(({ status }) => status !== 1) ?? failures.at(0);
  if (cause && !keepGoing) outlets.stderr.say(`ccl: rank ${cause.rank} ${cause.text}`);
  return cause?.status ?? 0;
}
