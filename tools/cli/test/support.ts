import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
export const CCL = path('../../../node_modules/.bin/ccl');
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
      CCL,
      args,
      { env: { ...process.env, ...env }, maxBuffer: 2 ** 28 },
      (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, lines: stdout.split('\n').filter(Boolean), stderr }),
    );
    child.stdout.on('data', (text) => onOutput(text, child));
  });
}

/** Starts the command, or another, and collects its bytes as Latin-1. It is killed when the test ends. */
export function start(args, { env = {}, command = CCL, ...options } = {}) {
  const child = spawn(command, args, { env: { ...process.env, ...env }, ...options });
  const job = {
    child,
    stdout: '',
    stderr: '',
    ended: once(child, 'close').then(([status, signal]) => signal ?? status),
  };
  for (const name of ['stdout', 'stderr']) child[name]?.on('data', (bytes) => (job[name] += bytes.toString('latin1')));
  onTestFinished(() => void child.kill('SIGKILL'));
  return job;
}

/** The letter by which Linux gives a process's state, or undefined once it has ended. */
export function stateOf(pid) {
  try {
    return /^State:\s*([^ZX\s])/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  } catch {
    return undefined;
  }
}

/** The number of the line of a file that has a text. */
export const lineOf = (file, text) =>
  readFileSync(file, 'utf8')
    .split('\n')
    .findIndex((line) => line.includes(text)) + 1;

export const SOON = { timeout: 60_000, interval: 50 };
