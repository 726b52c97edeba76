import { createHash } from 'node:crypto';
import type { Address } from './address.js';
import { type Environment, startUpError } from './environment.js';
import type { Launcher } from './launchers.js';
import { portsIn } from './ports.js';

const DEFAULT_PORT = 29400;
/** Below the ports that Linux hands out by itself, Kubernetes's node ports, and the defaults of ccl and torchrun. */
const [FIRST_JOB_PORT, JOB_PORTS] = [20_000, 9000];
const PORTS_PER_JOB = 4;

/** Where a job's ranks meet. */
export interface Meeting {
  readonly address: Address;
  /** Where rank 0 listens if the address's port is taken, in order. The job's name tells the others which it was. */
  readonly sparePorts?: readonly number[] | undefined;
}

function portsOf(job: string, allowed: readonly number[] | undefined): number[] {
  const digest = createHash('sha256').update(job).digest();
  const draws = Array.from({ length: PORTS_PER_JOB }, (_, index) => digest.readUInt32BE(4 * index));
  return draws.map((draw) => (allowed ? allowed[draw % allowed.length] : FIRST_JOB_PORT + (draw % JOB_PORTS)));
}

/** The meeting of a job that was given no address. Every rank works out the same one. */
export function defaultMeeting(launcher: Launcher, env: Environment, size: number, job: string | undefined): Meeting {
  const [spansHosts, named] = [launcher.spansHosts?.(env, size), launcher.host?.(env)];
  if (spansHosts && named === undefined) {
    const example = launcher.example ? `, as in \`${launcher.example}\`` : '';
    const fix = `Set CCL_ADDRESS to that host and a free port on every rank${example}.`;
    throw startUpError(`the job has several hosts, and ${launcher.name} does not say which is rank 0's. ${fix}`);
  }
  // On one host, loopback needs neither a token nor a name that resolves.
  const host = spansHosts === false || named === undefined ? '127.0.0.1' : named;
  const allowed = portsIn(env);
  const preferred = [launcher.port?.(env) ?? []].flat().filter((port) => allowed?.includes(port) ?? true);
  const ports = [...preferred, ...(job === undefined ? [] : portsOf(job, allowed))];
  const [port = allowed?.[0] ?? DEFAULT_PORT, ...sparePorts] = new Set(ports);
  return { address: { host, port }, sparePorts };
}
