import { afterRealTime, type Endpoint, type Listener } from '@ccl/core/backend';
import { StreamOrdering } from './gpu/ordering.js';
import { type CudaDevice, deviceOn, type Site } from './memory/device.js';
import { faultOf } from './step.js';

type Own = 'device' | 'info' | 'eager' | 'after' | 'discard' | 'order';

/** A rank's device, and the cores whose calls use it. There are two of those while `grow` replaces one. */
export interface Tenancy {
  readonly device: CudaDevice;
  readonly cores: Set<Listener>;
}

export function tenancyOf(site: Site): Tenancy {
  const cores = new Set<Listener>();
  const device = deviceOn(site, (memory) =>
    Promise.all(
      [...cores].flatMap((core) => [core.settled(), new Promise<void>((unused) => core.whenUnused(memory, unused))]),
    ),
  );
  return { device, cores };
}

/** Completes an endpoint with what is the same however its rank reaches the others. */
export function endpointOn(
  site: Site,
  transports: string[],
  rest: Omit<Endpoint, Own>,
  { device, cores } = tenancyOf(site),
): Endpoint<CudaDevice> {
  let core: Listener | undefined;
  return {
    ...rest,
    device,
    info: { backend: 'cuda', engine: 'cuda', transports },
    eager: true,
    after: afterRealTime,
    // Ranks of one process have no queues, and those between processes end with their root communicator.
    discard() {},
    listen(listener) {
      core = listener;
      cores.add(core);
      rest.listen(listener);
    },
    close: () => rest.close().finally(() => core && cores.delete(core)),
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
