import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { threadJob, threads } from '@ccl/thread-backend';

export const programUrl = (name) => new URL(`programs/${name}.js`, import.meta.url);

/** Runs a script of `programs/`, and gives what it printed. */
export async function output(name, args = [], [runtime, ...flags] = [process.execPath]) {
  const command = [...flags, fileURLToPath(programUrl(name)), ...args.map(String)];
  return (await promisify(execFile)(runtime, command, { timeout: 110_000 })).stdout;
}

/** A backend with all the ranks of a job on this thread. */
export function allHere(options) {
  const { handles } = threadJob(options);
  return { handles, open: async () => (await Promise.all(handles.map((handle) => threads(handle).open()))).flat() };
}
