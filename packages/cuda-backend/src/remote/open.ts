import { CclError, type Communicator } from '@ccl/core';
import { communicatorOf, type Endpoint, type Polling, type Route, type Topology } from '@ccl/core/backend';
import { type AnyEndpoint, mirror, reasonText } from '@ccl/core/internal';
import type { TcpOptions } from '@ccl/tcp-backend';
import { openEndpoints, readCpuList } from '@ccl/tcp-backend/internal';
import { countDevices, type Driver, deviceError } from '../driver.js';
import { endpointOn } from '../endpoint.js';
import { Flights } from '../gpu/flights.js';
import { Gpu } from '../gpu/gpu.js';
import type { CudaDevice } from '../memory/device.js';
import { Pins } from '../memory/pinned.js';
import { checkRankCount } from '../step.js';
import { agreeOnIpc } from './agree-on-ipc.js';
import { agreeOnRdma } from './agree-on-rdma.js';
import { RemoteExecutor } from './executor.js';
import type { Fabric } from './fabric.js';
import { pciFolderOf, shareProblem } from './meeting.js';
import type { Link } from './queues.js';
import type { Network } from './run.js';
import { Sharing } from './sharing.js';
import { costOf, joinedHosts } from './topology.js';

/** What is staged goes in tiles. Large ones save launches, and small ones let a network start sooner. */
const TILE_BYTES = { oneHost: 8 << 20, network: 2 << 20 };
/** How long a rank that has failed waits, as it closes, to hear that it may free what it exported. */
const FAILED_PATIENCE_MS = 1000;
/** One thread polls both endpoints and the GPU, so none of them may keep it for longer than this. */
const LONGEST_POLL_MS = 0.005;

const briefly = (polling: Polling | undefined): Polling | undefined =>
  polling && {
    longestSpinMs: polling.longestSpinMs,
    listen: (wake) => polling.listen(wake),
    poll: (spinMs) => polling.poll(Math.min(spinMs, LONGEST_POLL_MS)),
    rest: () => polling.rest(),
  };

function openGpu(load: () => Driver, { size, localRank }: AnyEndpoint): Gpu | CclError {
  let gpu: Gpu | undefined;
  try {
    checkRankCount(size);
    const driver = load();
    gpu = new Gpu(driver, localRank % countDevices(driver));
    // It keeps to the GPU's NUMA node before the host link starts its thread, which inherits that.
    driver.bindThread(readCpuList(`${pciFolderOf(gpu)}/local_cpulist`));
    return gpu;
  } catch (error) {
    gpu?.close();
    return deviceError(error);
  }
}

/**
 * This process as one rank. It joins the job twice: one endpoint carries core's messages, and a host communicator
 * carries the queues' notes and, where there is neither IPC nor RDMA, their data.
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
  const { localRank, settings } = control;
  const opened = openGpu(load, control);
  const gpu = opened instanceof Gpu ? opened : undefined;
  let host: Communicator | undefined;
  let sharing: Sharing | undefined;
  let fabric: Fabric | undefined;
  try {
    const [link] = await openEndpoints(hostOptions);
    sharing = gpu && new Sharing(gpu, link);
    // Core's calls have the deadlines once start-up is over.
    const hostSettings = { ...settings };
    const listen: Endpoint['listen'] = (listener) => link.listen(sharing?.before(listener) ?? listener);
    host = communicatorOf(
      { ...link, settings: hostSettings, polling: briefly(link.polling), listen },
      { internal: true },
    );
    await shareProblem(host, opened instanceof Gpu ? undefined : opened);
    if (!gpu || !sharing) throw opened;

    const asked = await host.allGatherObject(transport ?? 'auto');
    const meeting = { gpu, host, hosts: control.topology.hosts, localRank };
    const ipc = asked.includes('tcp') ? [] : await agreeOnIpc(meeting, sharing);
    const hosts = joinedHosts(meeting.hosts, ipc);
    fabric = asked.includes('tcp') ? undefined : await agreeOnRdma({ ...meeting, hosts }, asked.includes('ib'));
    // A rank that starts sooner may fail at once, and that would overtake any other kind of call.
    await host.agree(true);
    hostSettings.timeoutMs = Infinity;

    const links = hosts.map(
      (_, rank): Link => (fabric?.peers.includes(rank) ? 'rdma' : ipc[control.rank]?.[rank] ? 'ipc' : 'staged'),
    );
    const sharedMemory =
      !fabric && ipc.length > 0 && ipc.every((row, a) => row.every((shares, b) => shares || a === b));
    const tileBytes = TILE_BYTES[sharedMemory ? 'oneHost' : 'network'];
    const network = { gpu, flights: new Flights(), pins: new Pins(), sharing, fabric, links, tileBytes };
    return assemble(network, { hosts, sharedMemory, costOf }, control, host);
  } catch (error) {
    if (!(error instanceof CclError) || error.ranks.length === 0) host?.abort(reasonText(error));
    fabric?.close();
    await sharing?.close(FAILED_PATIENCE_MS);
    gpu?.close();
    await Promise.allSettled([host?.close(), control.close()]);
    throw error;
  }
}

function assemble(
  network: Network,
  topology: Topology,
  control: AnyEndpoint,
  host: Communicator,
): Endpoint<CudaDevice> {
  const { gpu, flights, sharing, fabric, links } = network;
  const transports = links.toSpliced(control.rank, 1).map((link) => (link === 'rdma' ? `ib-${fabric?.reach}` : link));
  const first = new RemoteExecutor(network, host);
  /** A failure ends an executor and its host link for good, so each communicator that `shrink` makes has its own. */
  const later = new Map<Route, RemoteExecutor>();
  const executors = () => [first, ...later.values()];
  let patienceMs = control.settings.timeoutMs;
  return endpointOn(network, [...new Set(transports)].sort(), {
    ...control,
    topology,
    polling: briefly(control.polling),
    bind: (work) => (later.get(work.route.root ?? work.route) ?? first).bind(work),
    regroup: (route) => later.set(route, new RemoteExecutor(network, mirror(host, route))),
    async retire(route) {
      await later.get(route)?.retire();
      later.delete(route);
    },
    async cancel() {
      patienceMs = FAILED_PATIENCE_MS;
      const halted = executors().map((executor) => executor.halt());
      for (const executor of executors()) executor.host.abort('the job has failed');
      await Promise.all(halted);
    },
    async close() {
      await Promise.all([control.close(), ...executors().map((executor) => executor.halt())]);
      await flights.close();
      await sharing.close(Math.min(patienceMs, 2 ** 31 - 1));
      await Promise.allSettled(executors().map((executor) => executor.host.close()));
      fabric?.close();
      gpu.close();
      gpu.checkSound();
    },
  });
}
