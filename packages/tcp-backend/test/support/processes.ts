import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { hostLocalJob } from '@ccl/tcp-backend/launcher';
import { onTestFinished } from 'vitest';

/** One process that runs a file of `programs/`, and prints lines of JSON. It is killed when the test ends. */
export function startProgram(name, args = [], env = {}, wrapper = []) {
  const script = fileURLToPath(new URL(`../programs/${name}.js`, import.meta.url));
  const [command, ...rest] = [...wrapper, process.execPath, '--expose-gc', script, ...args];
  const child = spawn(command, rest, { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const exited = once(child, 'close').then(([status, signal]) => signal ?? status);
  const next = async () => {
    const { value, done } = await lines.next();
    return done ? { ended: await exited } : JSON.parse(value);
  };
  return { child, next, exited };
}

export async function startJob(ranks, name, args = [], env = {}, wrapper = []) {
  const job = await hostLocalJob(ranks);
  onTestFinished(() => job.close());
  return Array.from({ length: ranks }, (_, rank) => {
    const process = startProgram(name, args, { ...job.environment(rank), ...env }, wrapper);
    process.exited.then(() => job.exited(rank));
    return process;
  });
}

export const nextOfAll = (processes) => Promise.all(processes.map(({ next }) => next()));

export async function freePort(host = '127.0.0.1') {
  const server = createServer().listen(0, host);
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** The settings of each engine and link. */
export const LINKS = {
  'portable TCP': { engine: 'portable', transport: 'tcp' },
  'native TCP': { engine: 'native', transport: 'tcp' },
  'native shared memory': { engine: 'native', transport: 'shm' },
};

export const environmentOf = ({ engine, transport }) => ({ CCL_ENGINE: engine, CCL_TRANSPORT: transport });
