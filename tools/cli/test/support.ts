import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
export const RANK = path('programs/rank.js');

/** Makes a folder of JSON files for one test, and gives the paths in it. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'ccl-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, value] of Object.entries(files)) writeFileSync(join(folder, name), JSON.stringify(value));
  return (name = '') => join(folder, name);
}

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
