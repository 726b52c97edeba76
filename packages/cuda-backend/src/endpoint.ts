import { afterRealTime, type Endpoint, type Listener } from '@ccl/core/backend';
import type { Gpu } from './gpu.js';
import { type CudaDevice, deviceOn } from './memory.js';
import { faultOf } from './step.js';

type Own = 'device' | 'info' | 'eager' | 'after' | 'discard' | 'follow';

/** Completes an endpoint with what is the same however its rank reaches the others. */
export function endpointOn(gpu: Gpu, transports: string[], rest: Omit<Endpoint, Own>): Endpoint<CudaDevice> {
  let core: Listener | undefined;
  return {
    ...rest,
    device: deviceOn(gpu, async (buffer) => {
      if (core) await Promise.all([core.settled(), new Promise<void>((unused) => core?.whenUnused(buffer, unused))]);
    }),
    info: { backend: 'cuda', engine: 'cuda', transports },
    eager: true,
    after: afterRealTime,
    // Ranks of one process have no queues, and those between processes end with their root communicator.
    discard() {},
    listen(listener) {
      core = listener;
      rest.listen(listener);
    },
    follow(stream) {
      try {
        gpu.follow(gpu, stream);
      } catch (error) {
        const { code, message } = faultOf(error);
        core?.fail({
          code,
          message: `rank ${rest.rank} cannot wait for its stream: ${message}`,
          worldRanks: [rest.rank],
        });
      }
    },
  };
}
