import { randomUUID } from 'node:crypto';
import type { Backend, HostDevice } from '@ccl/core';
import { communicatorOf } from '@ccl/core/backend';
import { type AnyEndpoint, standIn } from '@ccl/core/internal';
import { BootstrapServer } from './bootstrap/server.js';
import { startAlone, startRank } from './bootstrap/start-up.js';
import { claim } from './launch/claim.js';
import { type Config, configure, type Place, type TcpOptions } from './launch/config.js';
import { Environment } from './launch/environment.js';

/**
 * Ranks on host memory, over shared memory within a host and TCP between hosts.
 *
 * @example
 * ```ts
 * await run(tcp(), program); // this process is one rank, placed by its launcher
 * await run(tcp({ ranks: 4, transport: 'tcp' }), program); // four ranks in this process
 * ```
 */
export function tcp(options?: TcpOptions): Backend<HostDevice> {
  return standIn() ?? { open: async () => (await openEndpoints(options)).map((endpoint) => communicatorOf(endpoint)) };
}

/** The ranks of `tcp()` as bare endpoints, for a backend that builds on their messages. */
export async function openEndpoints(options?: TcpOptions): Promise<AnyEndpoint<HostDevice>[]> {
  const config = configure(options, new Environment(process.env));
  return 'place' in config ? [await startPlaced(config, config.place)] : startAll(config, config.ranks);
}

async function startPlaced(config: Config, place: Place): Promise<AnyEndpoint<HostDevice>> {
  const release = claim(place);
  try {
    const endpoint = await meet(config, place);
    return { ...endpoint, close: () => endpoint.close().finally(release) };
  } catch (error) {
    release();
    throw error;
  }
}

async function meet(config: Config, place: Place): Promise<AnyEndpoint<HostDevice>> {
  if (place.rank !== 0 || place.hosted) return startRank(config, place);
  const server = new BootstrapServer({ ...place, once: true });
  await server.listen(place.address);
  return startRank(config, place).finally(() => server.close());
}

async function startAll(config: Config, size: number): Promise<AnyEndpoint<HostDevice>[]> {
  if (size === 1) return [startAlone(config)];
  const credentials = { token: randomUUID(), tls: config.tls };
  const server = new BootstrapServer({ size, credentials, once: true });
  const address = await server.listen({ host: '127.0.0.1', port: 0 });
  const starts = Array.from({ length: size }, (_, rank) =>
    startRank(config, { rank, size, localRank: rank, address, credentials, hosted: true }),
  );
  const outcomes = await Promise.allSettled(starts);
  await server.close();
  const endpoints = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
  if (endpoints.length < size) await Promise.all(endpoints.map((endpoint) => endpoint.close()));
  return Promise.all(starts);
}
