import { randomUUID } from 'node:crypto';
import type { Backend, HostDevice } from '@ccl/core';
import { communicatorOf, type Endpoint } from '@ccl/core/backend';
import { type Config, configure, type Place, type TcpOptions } from './launch/config.js';
import { Environment } from './launch/environment.js';
import { Registry } from './rendezvous/registry.js';
import { startAlone, startRank } from './start-up.js';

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
  return { open: async () => (await openEndpoints(options)).map((endpoint) => communicatorOf(endpoint)) };
}

/** The ranks of `tcp()` as bare endpoints, for a backend that builds on their messages. */
export async function openEndpoints(options?: TcpOptions): Promise<Endpoint<HostDevice>[]> {
  const config = configure(options, new Environment(process.env));
  return 'place' in config ? [await startPlaced(config, config.place)] : startAll(config, config.ranks);
}

async function startPlaced(config: Config, place: Place): Promise<Endpoint<HostDevice>> {
  if (place.rank !== 0 || place.hosted) return startRank(config, place);
  const registry = new Registry({ ...place, once: true });
  await registry.listen(place.address);
  return startRank(config, place).finally(() => registry.close());
}

async function startAll(config: Config, size: number): Promise<Endpoint<HostDevice>[]> {
  if (size === 1) return [startAlone(config)];
  const credentials = { token: randomUUID(), tls: config.tls };
  const registry = new Registry({ size, credentials, once: true });
  const address = await registry.listen({ host: '127.0.0.1', port: 0 });
  const starts = Array.from({ length: size }, (_, rank) =>
    startRank(config, { rank, size, localRank: rank, address, credentials, hosted: true }),
  );
  const outcomes = await Promise.allSettled(starts);
  await registry.close();
  const endpoints = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
  if (endpoints.length < size) await Promise.all(endpoints.map((endpoint) => endpoint.close()));
  return Promise.all(starts);
}
