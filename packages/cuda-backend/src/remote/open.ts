import { CclError, type Communicator } from '@ccl/core';
import { communicatorOf, type Endpoint, type Polling, type Route, type Topology } from '@ccl/core/backend';
import { type AnyEndpoint, mirror, reasonText } from '@ccl/core/internal';
import type { TcpOptions } from '@ccl/tcp-backend';
import { openRanks } from '@ccl/tcp-backend/internal';
import type { Driver } from '../driver.js';
import { endpointOn } from '../endpoint.js';
import type { CudaDevice } from '../memory/device.js';
import { agreeOnIpc } from './agree-on-ipc.js';
import { agreeOnRdma } from './agree-on-rdma.js';
import { RemoteExecutor } from './executor.js';
import type { Fabric } from './fabric.js';
import { shareProblem } from './meeting.js';
import type { Link } from './queues.js';
import type { Network } from './run.js';
import { type Held, Seat } from './seat.js';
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

/** This process as one rank. */
export function openRemote(load: () => Driver, options: TcpOptions): Promise<Communicator<CudaDevice>[]> {
  const transport = options.transport ?? process.env.CCL_TRANSPORT?.trim().toLowerCase();
  // RDMA is set up for the GPU, below. What was tuned on host memory says nothing about a GPU's.
  const hostOptions: TcpOptions = {
    ...options,
    ...(transport === 'ib' && { transport: 'auto' }),
    tuning: { version: 1 },
  };
  const seat = new Seat(load);
  return openRanks(hostOptions, (connect, timeoutMs) => build({ seat, transport, timeoutMs }, connect));
}

/**
 * A rank joins its job twice: one endpoint carries core's messages, and a host communicator carries the queues' notes
 * and, where there is neither IPC nor RDMA, their data.
 */
async function build(
  { seat, transport, timeoutMs }: { seat: Seat; transport: string | undefined; timeoutMs: number | undefined },
  connect: () => Promise<AnyEndpoint>,
): Promise<Endpoint<CudaDevice>> {
  const control = await connect();
  const { localRank, settings } = control;
  const opened = seat.take(control);
  const held = opened instanceof CclError ? undefined : opened;
  const gpu = held?.gpu;
  let host: Communicator | undefined;
  let sharing: Sharing | undefined;
  let fabric: Fabric | undefined;
  try {
    const link = await connect();
    sharing = gpu && new Sharing(gpu, link);
    // Core's calls have the deadlines once start-up is over.
    const hostSettings = { ...settings, timeoutMs: timeoutMs ?? settings.timeoutMs };
    const listen: Endpoint['listen'] = (listener) => link.listen(sharing?.before(listener) ?? listener);
    host = communicatorOf(
      { ...link, settings: hostSettings, polling: briefly(link.polling), listen },
      { internal: true },
    );
    await shareProblem(host, opened instanceof CclError ? opened : undefined);
    if (!held || !gpu || !sharing) throw opened;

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
    const network = { ...held, sharing, fabric, links, tileBytes };
    return assemble(network, { hosts, sharedMemory, costOf }, { control, host, seat });
  } catch (error) {
    if (!(error instanceof CclError) || error.ranks.length === 0) host?.abort(reasonText(error));
    fabric?.close();
    await sharing?.close(FAILED_PATIENCE_MS);
    if (held) seat.leave();
    await Promise.allSettled([host?.close(), control.close()]);
    throw error;
  }
}

function assemble(
  network: Network & Held,
  topology: Topology,
  { control, host, seat }: { control: AnyEndpoint; host: Communicator; seat: Seat },
): Endpoint<CudaDevice> {
  const { gpu, flights, sharing, fabric, links } = network;
  const transports = links.toSpliced(control.rank, 1).map((link) => (link === 'rdma' ? `ib-${fabric?.reach}` : link));
  const first = new RemoteExecutor(network, host);
  /** A failure ends an executor and its host link for good, so each communicator that `shrink` makes has its own. */
  const later = new Map<Route, RemoteExecutor>();
  const executors = () => [first, ...later.values()];
  let patienceMs = control.settings.timeoutMs;
  return endpointOn(
    network,
    [...new Set(transports)].sort(),
    {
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
        if (seat.isLast) await flights.close();
        await sharing.close(Math.min(patienceMs, 2 ** 31 - 1));
        await Promise.allSettled(executors().map((executor) => executor.host.close()));
        fabric?.close();
        if (seat.isLast) await flights.close();
        seat.leave();
        gpu.checkSound();
      },
    },
    network.tenancy,
  );
}
