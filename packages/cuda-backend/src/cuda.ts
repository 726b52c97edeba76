import type { Backend } from '@ccl/core';
import { communicatorOf, settingsOf } from '@ccl/core/backend';
import { checkInteger, invalid, readOptions, standIn } from '@ccl/core/internal';
import type { TcpOptions } from '@ccl/tcp-backend';
import { countDevices, type Driver, deviceError, loadDriver, unavailable } from './driver.js';
import { openLocal } from './local/open.js';
import type { CudaDevice } from './memory/device.js';
import { openRemote } from './remote/open.js';
import { checkRankCount } from './step.js';

/** Without `devices`, the other options are those of `tcp()`, and the same variables set them. */
export interface CudaOptions extends Omit<TcpOptions, 'ranks' | 'tuning'> {
  /** Runs one rank for each entry in this process, on that GPU. Ranks may share one. */
  readonly devices?: readonly number[] | undefined;
}

const LOCAL_OPTIONS = ['devices', 'timeoutMs', 'maxMessageBytes'];
const REMOTE_OPTIONS = [
  ...LOCAL_OPTIONS,
  'rank',
  'size',
  'localRank',
  'address',
  'interface',
  'join',
  'token',
  'transport',
  'engine',
  'tls',
];

/**
 * Ranks on GPUs. It never falls back to the CPU: without the addon, a driver or a GPU, opening is `UNAVAILABLE`.
 *
 * @example
 * ```ts
 * await run(cuda({ devices: [0, 1] }), program); // two GPUs in this process; [0, 0] shares one
 * await run(cuda(), program); // this process is one rank, on the GPU of its local rank
 * ```
 */
export function cuda(options?: CudaOptions): Backend<CudaDevice> {
  return standIn() ?? cudaOn(loadDriver, options);
}

export function cudaOn(load: () => Driver, options?: CudaOptions): Backend<CudaDevice> {
  return {
    async open() {
      const { devices, ...rest } = readOptions(
        options,
        options?.devices === undefined ? REMOTE_OPTIONS : LOCAL_OPTIONS,
      );
      try {
        if (devices === undefined) return await openRemote(load, rest);
        if (!Array.isArray(devices) || devices.length === 0) throw invalid('devices', 'a list of GPU numbers', devices);
        checkRankCount(devices.length);
        const indexes = devices.map((device, rank) => checkInteger(`devices[${rank}]`, device));
        const [settings, driver] = [settingsOf(rest), load()];
        const count = countDevices(driver);
        if (Math.max(...indexes) >= count)
          throw unavailable(`there is no GPU ${Math.max(...indexes)}; the driver offers ${count}.`);
        const station = { job: crypto.randomUUID() };
        return openLocal(driver, indexes, settings).map((endpoint) => communicatorOf({ ...endpoint, station }));
      } catch (error) {
        throw deviceError(error);
      }
    },
  };
}
