/**
 * What a launcher of local ranks is built from.
 *
 * @module tcp-backend/launcher
 */

import { randomUUID } from 'node:crypto';
import { checkInteger } from '@ccl/core/internal';
import { BootstrapServer } from './bootstrap/server.js';
import { Desk } from './growth/desk.js';
import { addressText } from './launch/address.js';
import { MAX_RANKS } from './launch/config.js';
import { Environment } from './launch/environment.js';
import { stampOf } from './launch/nesting.js';

/** A rendezvous on loopback for processes that the caller starts. */
export interface LocalJob {
  /** The variables that make `tcp()` in a process this rank. */
  environment(rank: number): Record<string, string>;
  /** Gives a world rank that was never used, and the variables that make `tcp()` in a process a newcomer with it. */
  newcomer(localRank?: number): { readonly rank: number; readonly environment: Record<string, string> };
  /** Says that a rank's process has ended, so that the others do not wait for it to start. */
  exited(rank: number): void;
  /** Whether every process has ended, or is a newcomer that nobody is left to admit. */
  readonly hasEnded: boolean;
  /** Stops serving the rendezvous. Ranks that have met are not affected. */
  close(): Promise<void>;
}

/**
 * Serves the rendezvous for `size` local processes. It holds its port from the start, so jobs never race for one.
 *
 * @example
 * ```ts
 * const job = await hostLocalJob(2);
 * const children = [0, 1].map((rank) => fork('rank.js', { env: { ...process.env, ...job.environment(rank) } }));
 * ```
 */
export async function hostLocalJob(size: number): Promise<LocalJob> {
  const token = randomUUID();
  // The ranks choose whether to encrypt, and compare their choices once they have met.
  const credentials = { token, tls: undefined };
  const desk = new Desk(checkInteger('the number of ranks', size, 1, MAX_RANKS));
  const server = new BootstrapServer({ size, credentials, visit: (channel, hello) => desk.visit(channel, hello) });
  const address = addressText(await server.listen({ host: '127.0.0.1', port: 0 }));
  const stamp = stampOf(address, new Environment(process.env));
  const environmentOf = (rank: number, localRank: number | undefined, joins: boolean) => ({
    CCL_RANK: `${rank}`,
    CCL_LOCAL_RANK: `${localRank ?? ''}`,
    CCL_WORLD_SIZE: `${size}`,
    CCL_ADDRESS: address,
    CCL_TOKEN: token,
    CCL_HOSTED: '1',
    CCL_LAUNCHER: stamp,
    // A job that a newcomer starts must not inherit this.
    ...((joins || process.env.CCL_JOIN) && { CCL_JOIN: joins ? '1' : '0' }),
  });
  return {
    environment: (rank) => environmentOf(rank, rank, false),
    newcomer(localRank) {
      const rank = desk.promise();
      return { rank, environment: environmentOf(rank, localRank, true) };
    },
    exited(rank) {
      if (rank < size) server.exited(rank);
      desk.exited(rank);
    },
    get hasEnded() {
      return desk.hasEnded;
    },
    close() {
      desk.close();
      return server.close();
    },
  };
}
