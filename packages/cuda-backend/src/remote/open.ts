import { existsSync, readFileSync } from 'node:fs';
import { CclError, type Communicator } from '@ccl/core';
import { communicatorOf, type Endpoint, mirror, type Route, reasonText } from '@ccl/core/backend';
import type { TcpOptions } from '@ccl/tcp-backend';
import { openEndpoints } from '@ccl/tcp-backend/backend';
import { countDevices, type Driver, deviceError } from '../driver.js';
import { endpointOn } from '../endpoint.js';
import { Gpu } from '../gpu.js';
import type { CudaDevice } from '../memory.js';
import { MAX_RANKS } from '../step.js';
import { RemoteExecutor } from './executor.js';

/** How long a rank keeps its slots, after a failure, for the others to let go of them. */
const LET_GO_MS = 100;

/** The cores of a GPU's NUMA node, if the kernel says. */
function coresNear(busId: string): number[] {
  const path = `/sys/bus/pci/devices/${busId.toLowerCase()}/local_cpulist`;
  return [...(existsSync(path) ? readFileSync(path, 'utf8') : '').matchAll(/(\d+)(?:-(\d+))?/g)].flatMap(
    ([, first, last = first]) =>
      Array.from({ length: Number(last) - Number(first) + 1 }, (_, index) => Number(first) + index),
  );
}

/** Two ranks use IPC if they are different processes of one host, and each can reach the other's GPU. */
async function agreeOnIpc(
  gpu: Gpu,
  host: Communicator,
  hosts: readonly number[],
  allowed: boolean,
): Promise<boolean[]> {
  const { driver, index } = gpu;
  const busIds = Array.from({ length: countDevices(driver) }, (_, device) => driver.busId(device));
  const all = await host.allGatherObject({ pid: process.pid, busId: busIds[index] });
  const reaches = all.map(({ pid, busId }, rank) => {
    const device = allowed && hosts[rank] === hosts[host.rank] && pid !== process.pid ? busIds.indexOf(busId) : -1;
    return device === index || (device >= 0 && driver.enablePeerAccess(index, device));
  });
  return (await host.allGatherObject(reaches)).map((theirs, rank) => theirs[host.rank] && reaches[rank]);
}

/**
 * This process as one rank. It joins the job twice: one endpoint carries core's messages, and a host communicator
 * carries the queues' notes and, where there is no IPC, their data.
 */
export async function openRemote(load: () => Driver, options: TcpOptions): Promise<Endpoint<CudaDevice>> {
  const [control] = await openEndpoints(options);
  const { size, localRank, topology, settings } = control;
  let gpu: Gpu | undefined;
  let problem: CclError | undefined;
  try {
    if (size > MAX_RANKS) throw new CclError('LIMIT', `cuda() takes at most ${MAX_RANKS} ranks, not ${size}`);
    const driver = load();
    gpu = new Gpu(driver, localRank % countDevices(driver));
    // Before the host link starts its thread, which inherits this.
    driver.bindThread(coresNear(driver.busId(gpu.index)));
  } catch (error) {
    problem = deviceError(error);
  }

  let host: Communicator | undefined;
  try {
    const [link] = await openEndpoints(options);
    host = communicatorOf({ ...link, settings: { ...settings, timeoutMs: Infinity } }, { internal: true });
    const problems = await host.allGatherObject(problem ? { code: problem.code, message: problem.message } : null, {
      timeoutMs: settings.timeoutMs,
    });
    const ranks = [...problems.keys()].filter((other) => problems[other]);
    const first = problems[ranks[0]];
    if (first || !gpu) throw new CclError(first?.code ?? 'DEVICE', `on rank ${ranks[0]}, ${first?.message}`, { ranks });
    const ipc = await agreeOnIpc(
      gpu,
      host,
      topology.hosts,
      (options.transport ?? process.env.CCL_TRANSPORT?.trim().toLowerCase()) !== 'tcp',
    );
    // A rank that starts sooner may fail at once, and that would overtake any other kind of call.
    await host.agree(true, { timeoutMs: settings.timeoutMs });
    return assemble(gpu, control, host, ipc);
  } catch (error) {
    if (!(error instanceof CclError)) host?.abort(reasonText(error));
    gpu?.releaseAll();
    await Promise.allSettled([host?.close(), control.close()]);
    throw error;
  }
}

function assemble(gpu: Gpu, control: Endpoint, host: Communicator, ipc: readonly boolean[]): Endpoint<CudaDevice> {
  const transports = [...new Set(ipc.toSpliced(control.rank, 1).map((shares) => (shares ? 'ipc' : 'staged')))].sort();
  const first = new RemoteExecutor(gpu, host, ipc);
  const executors = [first];
  /** A failure ends an executor and its host link for good, so each communicator that `shrink` makes has its own. */
  const later = new Map<Route, RemoteExecutor>();
  let failed = false;
  return endpointOn(gpu, transports, {
    ...control,
    bind: (work) => (later.get(work.route.root ?? work.route) ?? first).bind(work),
    regroup(route) {
      const executor = new RemoteExecutor(gpu, mirror(host, route), ipc);
      executors.push(executor);
      later.set(route, executor);
    },
    async cancel() {
      failed = true;
      for (const executor of executors) {
        executor.halt();
        executor.host.abort('the job has failed');
      }
    },
    async close() {
      for (const executor of executors) {
        executor.halt();
        // CUDA forbids freeing memory that another process still has open, so all let go before any frees.
        executor.closeImports();
      }
      await control.close();
      if (transports.includes('ipc') && failed) await new Promise((resolve) => setTimeout(resolve, LET_GO_MS));
      const { timeoutMs } = control.settings;
      await Promise.allSettled(executors.map((executor) => executor.host.barrier({ timeoutMs })));
      await Promise.allSettled(executors.map((executor) => executor.host.close()));
      gpu.releaseAll();
      gpu.checkSound();
    },
  });
}
