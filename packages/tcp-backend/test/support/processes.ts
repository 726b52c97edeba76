import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { hostLocalJob } from '@ccl/tcp-backend/launcher';
import { onTestFinished } from 'vitest';

/** One process that runs a file of `programs/`, and prints lines of JSON. It is killed when the test ends. */
export function startProgram(name, args = [], env = {}, wrapper = [], runtime = [process.execPath, '--expose-gc']) {
  const script = fileURLToPath(new URL(`../programs/${name}.js`, import.meta.url));
  const [command, ...rest] = [...wrapper, ...runtime, script, ...args];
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

export async function startJob(ranks, name, args = [], env = {}, wrapper = [], runtime = undefined) {
  const job = await hostLocalJob(ranks);
  onTestFinished(() => job.close());
  return Array.from({ length: ranks }, (_, rank) => {
    const process = startProgram(name, args, { ...job.environment(rank), ...env }, wrapper, runtime);
    process.exited.then(() => job.exited(rank));
    return process;
  });
}

export const nextOfAll = (processes) => Promise.all(processes.map(({ next }) => next()));

/** Each worker has its own ports, below those that Linux hands out by itself and those that jobs derive from their names. */
const PORTS_PER_WORKER = 1000;
const firstPort = 10_000 + PORTS_PER_WORKER * (Number(process.env.VITEST_POOL_ID) % 10);
let portsTried = process.pid;

/** A port that the kernel had picked could be picked again, for another socket, before the test listens on it. */
export async function freePort() {
  for (;;) {
    const port = firstPort + (portsTried++ % PORTS_PER_WORKER);
    const server = createServer().listen(port, '127.0.0.1');
    const error = await once(server, 'listening').then(
      () => undefined,
      (error) => error,
    );
    if (error?.code === 'EADDRINUSE') continue;
    if (error) throw error;
    await once(server.close(), 'close');
    return port;
  }
}

/** The settings of each engine and link. */
export const LINKS = {
  'portable TCP': { engine: 'portable', transport: 'tcp' },
  'native TCP': { engine: 'native', transport: 'tcp' },
  'native shared memory': { engine: 'native', transport: 'shm' },
};

export const environmentOf = ({ engine, transport }) => ({ CCL_ENGINE: engine, CCL_TRANSPORT: transport });
