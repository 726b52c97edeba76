import { readFileSync } from 'node:fs';
import { Environment } from './environment.js';

/** A process above this one. */
export interface Ancestor {
  readonly pid: number;
  readonly name: string;
  title(): string | undefined;
  /** The variables that it was started with. Those of another user's process are hidden. */
  environment(): Environment | undefined;
}

/** Unlike `textOf`, it tells an empty file, such as an empty environment, from a hidden one. */
function fileOf(pid: number, name: string): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    // There is no /proc off Linux, and it may hide the processes of other users.
    return undefined;
  }
}

function environmentOf(pid: number): Environment | undefined {
  const pairs = fileOf(pid, 'environ')?.matchAll(/([^=\0]+)=([^\0]*)/g);
  return pairs && new Environment(Object.fromEntries([...pairs].map(([, name, value]) => [name, value])));
}

/** Nearest first, as far as they can be seen. */
export function ancestors(pid = process.ppid): Ancestor[] {
  const [, name, parent] = fileOf(pid, 'status')?.match(/^Name:\t(.*)$[\s\S]*?^PPid:\s*(\d+)/m) ?? [];
  if (name === undefined) return [];
  const own = { pid, name, title: () => fileOf(pid, 'cmdline'), environment: () => environmentOf(pid) };
  return [own, ...ancestors(Number(parent))];
}

export const ancestorNamed = (program: string) => ancestors().find(({ name }) => name === program);
