import { cudaOn } from '@ccl/cuda-backend/internal';
import { standIn } from '@ccl/cuda-stand-in';
import { freePort } from '../../tcp-backend/test/support/processes.js';

/** What the runtimes still hold, and the rules of CUDA that were broken on them. */
const remainsOf = (drivers) => () => drivers.flatMap((driver) => [...driver.live(), ...driver.violations()]);

/** Ranks in one process, on a new runtime for each `open`. `wrap` may stand between the backend and the runtime. */
export function inOneProcess(devices, options = {}, wrap = (driver) => driver) {
  const drivers = [];
  const load = () => {
    drivers.push(standIn({ devices: Math.max(...devices) + 1, ...options }));
    return wrap(drivers.at(-1));
  };
  return { backend: cudaOn(load, { devices, timeoutMs: 20_000 }), drivers, remains: remainsOf(drivers) };
}

/**
 * Ranks that join by address, each with a runtime of its own as a process would have, and so only IPC between them.
 * `drivers` has those of the latest `open`.
 */
export function asProcesses(size, optionsOf = () => ({}), { wrap = (driver) => driver, ...settings } = {}) {
  const drivers = [];
  async function open() {
    const address = `127.0.0.1:${await freePort()}`;
    const opening = Array.from({ length: size }, (_, rank) => {
      drivers[rank] = standIn({ devices: size, ...optionsOf(rank) });
      const driver = wrap(drivers[rank], rank);
      return cudaOn(() => driver, { rank, size, address, timeoutMs: 20_000, ...settings }).open();
    });
    await Promise.allSettled(opening);
    return (await Promise.all(opening)).flat();
  }
  return { backend: { open }, drivers, remains: remainsOf(drivers) };
}
