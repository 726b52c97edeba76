// How each pair of processes moves tiles. Every rank decides it from the same facts.

import { CclError, type Communicator } from '@ccl/core';
import { ranksText } from '@ccl/core/internal';
import { checkOneFabric, Environment, RdmaDevice, rdmaSettingsOf, seatOf, warnOnce } from '@ccl/tcp-backend/internal';
import { countDevices, deviceError } from '../driver.js';
import type { Gpu } from '../gpu.js';
import { Fabric } from './fabric.js';

export const pciFolderOf = ({ driver, index }: Gpu) => `/sys/bus/pci/devices/${driver.busId(index).toLowerCase()}`;

export interface Meeting {
  readonly gpu: Gpu;
  readonly host: Communicator;
  readonly hosts: readonly number[];
  readonly localRank: number;
}

/** Throws, on every rank, the problem of the first that has one. */
export async function shareProblem(
  host: Communicator,
  problem: CclError | undefined,
  timeoutMs?: number,
): Promise<void> {
  const problems = await host.allGatherObject(problem ? { code: problem.code, message: problem.message } : null, {
    timeoutMs,
  });
  const ranks = [...problems.keys()].filter((other) => problems[other]);
  const first = problems[ranks[0]];
  if (first) throw new CclError(first.code, `on rank ${ranks[0]}, ${first.message}`, { ranks });
}

/** Two ranks use IPC if they are different processes of one host, and each can reach the other's GPU. */
export async function agreeOnIpc({ gpu, host, hosts }: Meeting, allowed: boolean): Promise<boolean[]> {
  const { driver, index } = gpu;
  const busIds = Array.from({ length: countDevices(driver) }, (_, device) => driver.busId(device));
  const all = await host.allGatherObject({ pid: process.pid, busId: busIds[index] });
  const reaches = all.map(({ pid, busId }, rank) => {
    const device = allowed && hosts[rank] === hosts[host.rank] && pid !== process.pid ? busIds.indexOf(busId) : -1;
    return device === index || (device >= 0 && driver.enablePeerAccess(index, device));
  });
  const table = await host.allGatherObject(reaches);
  const isStaged = (a: number, b: number) => hosts[a] === hosts[b] && all[a].pid !== all[b].pid && !table[a][b];
  const staged =
    allowed && host.rank === 0 ? [...hosts.keys()].filter((a) => hosts.some((_, b) => isStaged(a, b))) : [];
  if (staged.length > 0) {
    const fix = 'Let each rank see all the GPUs of its host, and check peer access with "nvidia-smi topo -p2p r".';
    warnOnce(
      `${ranksText(staged)} cannot reach a neighbour's GPU, so tiles go through host memory, which is slower. ${fix}`,
    );
  }
  return table.map((theirs, rank) => theirs[host.rank] && reaches[rank]);
}

function warnOfSlowFabric(all: readonly { problem: string | undefined; reach: string | undefined }[]): void {
  const ranksWith = (reach: string | undefined) => [...all.keys()].filter((rank) => all[rank].reach === reach);
  const [lacking, staged] = [ranksWith(undefined), ranksWith('staged')];
  if (lacking.length === all.length) return;
  if (lacking.length > 0)
    warnOnce(
      `hosts are joined by TCP, which is slower than RDMA, because on ${ranksText(lacking)} ${all[lacking[0]].problem}`,
    );
  else if (staged.length > 0) {
    const fix = "Use NVIDIA's open kernel driver, or load nvidia-peermem.";
    warnOnce(
      `on ${ranksText(staged)} the adapter cannot reach the GPU's memory, so tiles go through the host's. ${fix}`,
    );
  }
}

/**
 * RDMA joins the ranks of different hosts if every rank has a port. If any rank has `demanded` it, a missing port is an
 * error, and a job on one host uses it between all ranks.
 */
export async function agreeOnRdma(meeting: Meeting, demanded: boolean): Promise<Fabric | undefined> {
  const { gpu, host, hosts, localRank } = meeting;
  const remote = [...hosts.keys()].filter((rank) => hosts[rank] !== hosts[host.rank]);
  if (remote.length === 0 && !demanded) return undefined;
  const peers = remote.length > 0 ? remote : [...hosts.keys()].toSpliced(host.rank, 1);
  const settings = rdmaSettingsOf(new Environment(process.env));
  let device: RdmaDevice | undefined;
  let fabric: Fabric | undefined;
  let problem: CclError | undefined;
  try {
    device = RdmaDevice.open(settings, { localRank, near: seatOf(pciFolderOf(gpu)) });
    fabric = new Fabric(gpu, device, host.size, peers);
  } catch (error) {
    problem = deviceError(error);
  }
  try {
    // A port that is there but does not work, or is not the one named, is never passed over in silence.
    const matters = demanded || settings.allowed?.rule === 'only' || problem?.code !== 'UNAVAILABLE';
    await shareProblem(host, matters ? problem : undefined);
    const all = await host.allGatherObject({
      kind: device?.port.fabric,
      card: fabric?.gateway.card,
      problem: problem?.message,
      reach: fabric?.reach,
    });
    if (host.rank === 0) warnOfSlowFabric(all);
    const cards = all.flatMap(({ card }) => (card ? [card] : []));
    if (fabric && cards.length === host.size) {
      checkOneFabric(all.map(({ kind }) => kind));
      fabric.gateway.connect(host.rank, cards);
      return fabric;
    }
  } catch (error) {
    (fabric ?? device)?.close();
    throw error;
  }
  (fabric ?? device)?.close();
  return undefined;
}
