// Each rank leads a process group of its own. So it hears a terminal's signal once, from the launcher, and all that it
// has started can be ended with it.

import { type ChildProcess, spawn } from 'node:child_process';

export const HAS_GROUPS = process.platform !== 'win32';

/** After a rank fails, the others get this long to end by themselves, and as long again after SIGTERM. */
const GRACE_MS = 3000;
/** A signal from a terminal comes a second time within this if something like npx passes it on too. */
const ECHO_MS = 100;

/** These are for all of a rank's processes, as they would be from a terminal. */
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
/** These would end a child that does not expect them. */
const OWN_SIGNALS = ['SIGUSR1', 'SIGUSR2'] as const;

/** It reads lists of groups until the launcher has gone, however that ends, and then kills those of the last. */
const REAPER = `trap '' INT TERM HUP QUIT USR1 USR2
while read -r line; do groups=$line; done
[ -z "$groups" ] || kill -s KILL -- $groups
[ -z "$1" ] || rm -rf -- "$1"`;

/** Says whether the group has any process. */
function signalGroup(child: ChildProcess, signal: NodeJS.Signals | 0): boolean {
  try {
    return HAS_GROUPS ? process.kill(-(child.pid as number), signal) : child.kill(signal);
  } catch {
    return false;
  }
}

/** The processes of a job. It passes signals on, and sees that none outlives the launcher. */
export class Groups {
  /** Whether a rank's end may be this launcher's own doing. */
  hasSignalled = false;
  private readonly leaders = new Set<ChildProcess>();
  private readonly reaper: ChildProcess | undefined;
  private readonly listeners: [string, () => void][];
  private timer: NodeJS.Timeout | undefined;

  /** `folder` is removed at the end too. */
  constructor(folder: string | undefined) {
    const options = { detached: true, stdio: ['pipe', 'ignore', 'ignore'], env: { PATH: '/usr/bin:/bin' } } as const;
    this.reaper = HAS_GROUPS
      ? spawn('/bin/sh', ['-c', REAPER, 'ccl', folder ?? ''], { ...options, stdio: [...options.stdio] })
      : undefined;
    // A system without a shell still runs jobs.
    this.reaper?.on('error', () => {}).stdin?.on('error', () => {});
    this.listeners = [
      ['exit', () => this.signal('SIGKILL')],
      ...ENDING_SIGNALS.map((name) => once(name, () => this.end(name))),
      ...OWN_SIGNALS.map((name) => once(name, () => this.signalRanks(name))),
      ['SIGTSTP', () => this.suspend()],
      ['SIGCONT', () => this.signal('SIGCONT')],
    ];
    for (const [event, listener] of this.listeners) process.on(event, listener);
  }

  add(child: ChildProcess): void {
    if (child.pid === undefined) return;
    this.leaders.add(child);
    this.tellReaper();
  }

  /** What a rank that has failed leaves behind ends now, and what any other does ends with the job. */
  onExit(child: ChildProcess, hasFailed: boolean): void {
    if (!this.leaders.has(child)) return;
    if (signalGroup(child, hasFailed ? 'SIGKILL' : 0) && !hasFailed) return;
    // The number of an empty group can pass to a stranger.
    this.leaders.delete(child);
    this.tellReaper();
  }

  /** Ends the ranks that outstay a failure. */
  stopSoon(): void {
    this.timer ??= setTimeout(() => this.stop(), GRACE_MS).unref();
  }

  stop(): void {
    this.hasSignalled = true;
    this.end('SIGTERM');
    this.timer = setTimeout(() => this.signal('SIGKILL'), GRACE_MS).unref();
  }

  /** Called once every rank has exited. From then on a signal ends the launcher. */
  close(): void {
    this.signal('SIGKILL');
    this.leaders.clear();
    this.tellReaper();
    this.reaper?.stdin?.end();
    for (const [event, listener] of this.listeners) process.off(event, listener);
  }

  /** A stopped process hears no signal until it goes on. */
  private end(signal: NodeJS.Signals): void {
    this.signal(signal);
    this.signal('SIGCONT');
  }

  private suspend(): void {
    this.signal('SIGSTOP');
    process.kill(process.pid, 'SIGSTOP');
  }

  private signal(signal: NodeJS.Signals): void {
    for (const leader of this.leaders) signalGroup(leader, signal);
  }

  private signalRanks(signal: NodeJS.Signals): void {
    for (const leader of this.leaders) leader.kill(signal);
  }

  private tellReaper(): void {
    this.reaper?.stdin?.write(`${[...this.leaders].map(({ pid }) => `-${pid}`).join(' ')}\n`);
  }
}

/** A listener that ignores a signal's echo. */
function once(signal: NodeJS.Signals, action: () => void): [string, () => void] {
  let lastMs = -Infinity;
  const listener = () => {
    if (performance.now() - lastMs < ECHO_MS) return;
    lastMs = performance.now();
    action();
  };
  return [signal, listener];
}
