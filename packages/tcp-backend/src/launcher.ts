/**
 * What a launcher of local ranks is built from.
 *
 * @module tcp-backend/launcher
 */

import { randomUUID } from 'node:crypto';
import { checkInteger } from '@ccl/core/internal';
import { BootstrapServer } from './bootstrap/server.js';
import { addressText } from './launch/address.js';
import { MAX_RANKS } from './launch/config.js';
import { Environment } from './launch/environment.js';
import { stampOf } from './launch/nesting.js';

/** A rendezvous on loopback for processes that the caller starts. */
export interface LocalJob {
  /** The variables that make `tcp()` in a process this rank. */
  environment(rank: number): Record<string, string>;
  /** Says that a rank's process has ended, so that the others do not wait for it to start. */
  exited(rank: number): void;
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
  const server = new BootstrapServer({ size: checkInteger('the number of ranks', size, 1, MAX_RANKS), credentials });
  const address = addressText(await server.listen({ host: '127.0.0.1', port: 0 }));
  const stamp = stampOf(address, new Environment(process.env));
  return {
    environment: (rank) => ({
      CCL_RANK: `${rank}`,
      CCL_LOCAL_RANK: `${rank}`,
      CCL_WORLD_SIZE: `${size}`,
      CCL_ADDRESS: address,
      CCL_TOKEN: token,
      CCL_HOSTED: '1',
      CCL_LAUNCHER: stamp,
    }),
    exited: (rank) => server.exited(rank),
    close: () => server.close(),
  };
}
