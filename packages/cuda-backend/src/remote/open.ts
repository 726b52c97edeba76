import { CclError, type Communicator } from '@ccl/core';
import { communicatorOf, type Endpoint, type Route } from '@ccl/core/backend';
import { type AnyEndpoint, mirror, reasonText } from '@ccl/core/internal';
import type { TcpOptions } from '@ccl/tcp-backend';
import { openEndpoints, readCpuList } from '@ccl/tcp-backend/internal';
import { countDevices, type Driver, deviceError } from '../driver.js';
import { endpointOn } from '../endpoint.js';
import { Gpu } from '../gpu.js';
import type { CudaDevice } from '../memory.js';
import { checkRankCount } from '../step.js';
import { RemoteExecutor } from './executor.js';
import type { Fabric } from './fabric.js';
import { agreeOnIpc, agreeOnRdma, pciFolderOf, shareProblem } from './links.js';

/** How long a rank keeps its slots, after a failure, for the others to let go of them. */
const LET_GO_MS = 100;

/**
 * This process as one rank. It joins the job twice: one endpoint carries core's messages, and a host communicator
 * carries the queues' notes and, where there is no IPC, their data.
 */
export async function openRemote(load: () => Driver, options: TcpOptions): Promise<Endpoint<CudaDevice>> {
  const transport = options.transport ?? process.env.CCL_TRANSPORT?.trim().toLowerCase();
  // RDMA is set up for the GPU, below. What was tuned on host memory says nothing about a GPU's.
  const hostOptions: TcpOptions = {
    ...options,
    ...(transport === 'ib' && { transport: 'auto' }),
    tuning: { version: 1 },
  };
  const [control] = await openEndpoints(hostOptions);
  const { size, localRank, topology, settings } = control;
  let gpu: Gpu | undefined;
  let problem: CclError | undefined;
  try {
    checkRankCount(size);
    const driver = load();
    gpu = new Gpu(driver, localRank % countDevices(driver));
    // It keeps to the GPU's NUMA node before the host link starts its thread, which inherits that.
    driver.bindThread(readCpuList(`${pciFolderOf(gpu)}/local_cpulist`));
  } catch (error) {
    problem = deviceError(error);
  }

  let host: Communicator | undefined;
  let fabric: Fabric | undefined;
  try {
    const [link] = await openEndpoints(hostOptions);
    host = communicatorOf({ ...link, settings: { ...settings, timeoutMs: Infinity } }, { internal: true });
    await shareProblem(host, problem, settings.timeoutMs);
    const meeting = { gpu: gpu as Gpu, host, hosts: topology.hosts, localRank };
    const asked = await host.allGatherObject(transport ?? 'auto');
    fabric = asked.includes('tcp') ? undefined : await agreeOnRdma(meeting, asked.includes('ib'));
    const ipc = (await agreeOnIpc(meeting, !asked.includes('tcp'))).map(
      (shares, rank) => shares && !fabric?.peers.includes(rank),
    );
    // A rank that starts sooner may fail at once, and that would overtake any other kind of call.
    await host.agree(true, { timeoutMs: settings.timeoutMs });
    return assemble(meeting.gpu, control, host, ipc, fabric);
  } catch (error) {
    if (!(error instanceof CclError) || error.ranks.length === 0) host?.abort(reasonText(error));
    fabric?.close();
    gpu?.releaseAll();
    await Promise.allSettled([host?.close(), control.close()]);
    throw error;
  }
}

function assemble(
  gpu: Gpu,
  control: AnyEndpoint,
  host: Communicator,
  ipc: readonly boolean[],
  fabric: Fabric | undefined,
): Endpoint<CudaDevice> {
  const links = ipc.map((shares, rank) =>
    fabric?.peers.includes(rank) ? `ib-${fabric.reach}` : shares ? 'ipc' : 'staged',
  );
  const transports = [...new Set(links.toSpliced(control.rank, 1))].sort();
  const first = new RemoteExecutor(gpu, host, ipc, fabric);
  /** A failure ends an executor and its host link for good, so each communicator that `shrink` makes has its own. */
  const later = new Map<Route, RemoteExecutor>();
  const executors = () => [first, ...later.values()];
  let failed = false;
  const { polling } = control;
  return endpointOn(gpu, transports, {
    ...control,
    // Its plans are carried out by this same thread, through the host link, so it must never spin.
    polling: polling && {
      longestSpinMs: 0,
      listen: (wake) => polling.listen(wake),
      poll: (spinMs) => polling.poll(spinMs),
      rest: () => polling.rest(),
    },
    bind: (work) => (later.get(work.route.root ?? work.route) ?? first).bind(work),
    regroup: (route) => later.set(route, new RemoteExecutor(gpu, mirror(host, route), ipc, fabric)),
    async retire(route) {
      await later.get(route)?.retire();
      later.delete(route);
    },
    async cancel() {
      failed = true;
      for (const executor of executors()) {
        executor.halt();
        executor.host.abort('the job has failed');
      }
    },
    async close() {
      for (const executor of executors()) {
        executor.halt();
        executor.closeImports();
      }
      await control.close();
      if (transports.includes('ipc') && failed) await new Promise((resolve) => setTimeout(resolve, LET_GO_MS));
      const { timeoutMs } = control.settings;
      await Promise.allSettled(executors().map((executor) => executor.host.barrier({ timeoutMs })));
      await Promise.allSettled(executors().map((executor) => executor.host.close()));
      fabric?.close();
      gpu.releaseAll();
      gpu.checkSound();
    },
  });
}
