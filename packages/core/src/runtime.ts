// Core imports nothing from Node, so that it loads in a browser. What it uses of Node where that is there is here.

export interface Channel<T> {
  readonly hasSubscribers: boolean;
  publish(event: T): void;
  subscribe(listener: (event: T) => void): void;
}

export interface Files {
  readFileSync(path: string): Uint8Array;
  writeFileSync(path: string, text: string): void;
  readdirSync(path: string): string[];
  mkdirSync(path: string, options: { recursive: true }): void;
  rmSync(path: string, options: { force: true }): void;
  statSync(path: string): { readonly size: number; isFile(): boolean; isDirectory(): boolean };
  openSync(path: string, flags: 'r' | 'w' | 'wx+'): number;
  readSync(descriptor: number, into: Uint8Array): number;
  writeSync(descriptor: number, bytes: Uint8Array, offset: number, length: number, position: number | null): number;
  closeSync(descriptor: number): void;
}

interface Builtins {
  'node:diagnostics_channel': { channel<T>(name: string): Channel<T> };
  'node:fs': Files;
}

interface NodeProcess {
  readonly env: Readonly<Record<string, string | undefined>>;
  getBuiltinModule?<N extends keyof Builtins>(name: N): Builtins[N];
  on?(event: Ending, listener: (status: number) => void): void;
  off?(event: Ending, listener: (status: number) => void): void;
  getActiveResourcesInfo?(): string[];
  nextTick?: Defer;
  cpuUsage?(): { readonly user: number; readonly system: number };
}

type Ending = 'exit' | 'beforeExit';

type Defer = (action: () => void) => void;

// These are taken now, so that a test's fake timers do not stop a job.
const { process, setImmediate } = globalThis as { process?: NodeProcess; setImmediate?: Defer };

export const builtin = <N extends keyof Builtins>(name: N): Builtins[N] | undefined =>
  process?.getBuiltinModule?.(name);

/** An environment variable without its spaces. An empty one is not set. */
export const variable = (name: string): string | undefined => process?.env[name]?.trim() || undefined;

/** Listens for the end of this thread, or for its having nothing left to wait for. It returns what stops that. */
export function onEnding(event: Ending, listener: (status: number) => void): () => void {
  process?.on?.(event, listener);
  return () => process?.off?.(event, listener);
}

/** How many timers, requests and handles are keeping this thread alive, where the runtime tells it. */
export const activeResources = (): number | undefined =>
  process?.getActiveResourcesInfo?.().filter((kind) => kind !== 'Immediate').length;

const clock = performance;

/** The time of day at which `realTimeMs` was 0. */
export const ORIGIN_MS = clock.timeOrigin;

export const realTimeMs = (): number => clock.now();

/** The processor time of all this process's threads, where the runtime tells it. */
export const processorTimeMs =
  process?.cpuUsage &&
  ((): number => {
    const { user = 0, system = 0 } = process.cpuUsage?.() ?? {};
    return (user + system) / 1000;
  });

const { setTimeout: startTimer, clearTimeout: stopTimer } = globalThis;

/** Starts a timer that does not keep the process alive, and returns what stops it. */
export function inBackground(ms: number, action: () => void): () => void {
  const timer = startTimer(action, ms);
  (timer as { unref?(): void }).unref?.();
  return () => stopTimer(timer);
}

const viaMessage: Defer = (action) => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    action();
  };
  port2.postMessage(null);
};

/** Runs an action once the event loop has turned, and has therefore served its timers and I/O. */
export const afterTurn: Defer = setImmediate ?? viaMessage;

/** Called from a microtask, this runs an action after the last microtask. In Node that takes no system call. */
export const afterMicrotasks: Defer = (setImmediate && process?.nextTick) ?? afterTurn;

type Fill = (this: Uint8Array, pattern: Uint8Array, start: number, end: number) => void;

const { Buffer, Deno, Bun } = globalThis as { Buffer?: { prototype: { fill: Fill } }; Deno?: object; Bun?: object };

/** Node's `Buffer.fill`. Given a pattern as long as the range, it is a `memcpy`, even for shared memory. */
export const fillWith: Fill | undefined =
  process?.getBuiltinModule && !Deno && !Bun ? Buffer?.prototype.fill : undefined;
