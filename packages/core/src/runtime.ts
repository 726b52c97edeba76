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
}

const { process } = globalThis as { process?: NodeProcess };

export const builtin = <N extends keyof Builtins>(name: N): Builtins[N] | undefined =>
  process?.getBuiltinModule?.(name);

/** An environment variable without its spaces. An empty one is not set. */
export const variable = (name: string): string | undefined => process?.env[name]?.trim() || undefined;

export const onExit = (listener: () => void): void => process?.once?.('exit', listener);
