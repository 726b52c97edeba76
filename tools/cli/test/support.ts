import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
export const RANK = path('programs/rank.js');

/** Runs the command as it is linked at the workspace's root. */
export function ccl(args, { env = {}, onOutput = () => {} } = {}) {
  return new Promise((resolve) => {
    const child = execFile(
      path('../../../node_modules/.bin/ccl'),
      args,
      { env: { ...process.env, ...env } },
      (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, lines: stdout.split('\n').filter(Boolean), stderr }),
    );
    child.stdout.on('data', (text) => onOutput(text, child));
  });
}
