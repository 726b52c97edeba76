import { afterRealTime, type Endpoint, type Listener } from '@ccl/core/backend';
import { StreamOrdering } from './gpu/ordering.js';
import { type CudaDevice, deviceOn, type Site } from './memory/device.js';
import { faultOf } from './step.js';

type Own = 'device' | 'info' | 'eager' | 'after' | 'discard' | 'order';

/** Completes an endpoint with what is the same however its rank reaches the others. */
export function endpointOn(site: Site, transports: string[], rest: Omit<Endpoint, Own>): Endpoint<CudaDevice> {
  let core: Listener | undefined;
  return {
    ...rest,
    device: deviceOn(site, async (memory) => {
      if (core) await Promise.all([core.settled(), new Promise<void>((unused) => core?.whenUnused(memory, unused))]);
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
    order(stream, onEnqueued) {
      try {
        return new StreamOrdering(site.gpu, stream, onEnqueued);
      } catch (error) {
        const { code, message } = faultOf(error);
        core?.fail({
          code,
          message: `rank ${rest.rank} cannot wait for its stream: ${message}`,
          worldRanks: [rest.rank],
        });
        return { release() {} };
      }
    },
  };
}
