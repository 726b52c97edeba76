import { randomUUID } from 'node:crypto';
import type { Backend, Communicator, Device, HostDevice } from '@ccl/core';
import { communicatorOf } from '@ccl/core/backend';
import { type AnyEndpoint, standIn } from '@ccl/core/internal';
import { BootstrapServer } from './bootstrap/server.js';
import { type Met, startAlone, startRank, wishesOf } from './bootstrap/start-up.js';
import { type Build, Home } from './growth/home.js';
import { Newcomer } from './growth/join.js';
import type { HostMemory } from './host-memory.js';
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
 * await run(tcp({ join: true }), program); // a newcomer, which a running job admits by `grow`
 * ```
 */
export function tcp(options?: TcpOptions): Backend<HostDevice> {
  return standIn() ?? { open: () => openRanks(options, (connect) => connect()) };
}

/** The ranks of this process, for a backend that builds its endpoints on those of `tcp()`. */
export async function openRanks<D extends Device>(
  options: TcpOptions | undefined,
  build: Build<D>,
): Promise<Communicator<D>[]> {
  const config = configure(options, new Environment(process.env));
  if (!('place' in config) && config.ranks === 1) return [communicatorOf(await build(async () => startAlone(config)))];
  if (!('place' in config)) {
    const endpoints = await startAll(config, config.ranks);
    return Promise.all(endpoints.map(async (endpoint) => communicatorOf(await build(async () => endpoint))));
  }
  const { place } = config;
  const home = new Home(config, place, build);
  if (place.joins) {
    // The members would otherwise wait while the addon loads.
    wishesOf(config);
    return [await new Newcomer(home, place, config.settings.timeoutMs).join()];
  }
  return [communicatorOf(await home.settle(() => startPlaced(config, place, home.memory)))];
}

/** Several ranks in this process, as bare endpoints. */
export function openEndpoints(options: TcpOptions & { readonly ranks: number }): Promise<AnyEndpoint<HostDevice>[]> {
  return startAll(configure(options, new Environment(process.env)), options.ranks);
}

async function startPlaced(config: Config, place: Place, memory: HostMemory): Promise<Met> {
  if (place.size === 1) return { endpoint: startAlone(config, memory), addresses: [place.address.host] };
  const release = claim(place);
  try {
    const { endpoint, addresses } = await meet(config, place, memory);
    return { endpoint: { ...endpoint, close: () => endpoint.close().finally(release) }, addresses };
  } catch (error) {
    release();
    throw error;
  }
}

async function meet(config: Config, place: Place, memory: HostMemory): Promise<Met> {
  if (place.rank !== 0 || place.hosted) return startRank(config, place, { memory });
  const server = new BootstrapServer({ ...place, once: true });
  await server.listen(place.address);
  return startRank(config, place, { memory }).finally(() => server.close());
}

async function startAll(config: Config, size: number): Promise<AnyEndpoint<HostDevice>[]> {
  const credentials = { token: randomUUID(), tls: config.tls };
  const server = new BootstrapServer({ size, credentials, once: true });
  const address = await server.listen({ host: '127.0.0.1', port: 0 });
  const starts = Array.from({ length: size }, (_, rank) =>
    startRank(config, { rank, size, localRank: rank, address, credentials, hosted: true }).then(
      ({ endpoint }) => endpoint,
    ),
  );
  const outcomes = await Promise.allSettled(starts);
  await server.close();
  const endpoints = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
  if (endpoints.length < size) await Promise.all(endpoints.map((endpoint) => endpoint.close()));
  return Promise.all(starts);
}
