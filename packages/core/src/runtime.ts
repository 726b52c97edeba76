// Core imports nothing from Node, so that it loads in a browser. What it uses of Node where that is there is here.

export interface Channel<T> {
  readonly hasSubscribers: boolean;
  publish(event: T): void;
  subscribe(listener: (event: T) => void): void;
}

interface Builtins {
  'node:diagnostics_channel': { channel<T>(name: string): Channel<T> };
  'node:fs': { writeFileSync(path: string, text: string): void };
}

interface NodeProcess {
  readonly env: Readonly<Record<string, string | undefined>>;
  getBuiltinModule?<N extends keyof Builtins>(name: N): Builtins[N];
  once?(event: 'exit', listener: () => void): void;
  nextTick?: Defer;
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
