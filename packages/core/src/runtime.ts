// Core imports nothing from Node, so that it loads in a browser. What it uses of Node where that is there is here.

export interface Channel<T> {
  readonly hasSubscribers: boolean;
  publish(event: T): void;
  subscribe(listener: (event: T) => void): void;
}

interface Builtins {
  'node:diagnostics_channel': { channel<T>(name: string): Channel<T> };
  'node:fs': {
    writeFileSync(path: string, text: string): void;
    openSync(path: string, flags: 'r'): number;
    readSync(descriptor: number, into: Uint8Array): number;
    closeSync(descriptor: number): void;
  };
}

interface NodeProcess {
  readonly env: Readonly<Record<string, string | undefined>>;
  getBuiltinModule?<N extends keyof Builtins>(name: N): Builtins[N];
  once?(event: 'exit', listener: () => void): void;
  nextTick?: Defer;
  cpuUsage?(): { readonly user: number; readonly system: number };
}

type Defer = (action: () => void) => void;

// These are taken now, so that a test's fake timers do not stop a job.
const { process, setImmediate } = globalThis as { process?: NodeProcess; setImmediate?: Defer };

export const builtin = <N extends keyof Builtins>(name: N): Builtins[N] | undefined =>
  process?.getBuiltinModule?.(name);

/** An environment variable without its spaces. An empty one is not set. */
export const variable = (name: string): string | undefined => process?.env[name]?.trim() || undefined;

export const onExit = (listener: () => void): void => process?.once?.('exit', listener);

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

const { setTimeout: startTimer } = globalThis;

/** A timer that does not keep the process alive. */
export function inBackground(ms: number, action: () => void): void {
  (startTimer(action, ms) as { unref?(): void }).unref?.();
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
