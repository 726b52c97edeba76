import type { CclError } from '@ccl/core';
import { ranksText } from '@ccl/core/internal';
import {
  checkOneFabric,
  Environment,
  RdmaDevice,
  rdmaSettingsOf,
  seatOf,
  sharedBridges,
  warnOnce,
} from '@ccl/tcp-backend/internal';
import { deviceError } from '../driver.js';
import { Fabric, type Reach } from './fabric.js';
import { type Meeting, pciFolderOf, shareProblem } from './meeting.js';

/** Below one PCI switch, an adapter reaches a GPU at full speed. Through the processor that is slow, or fails. */
const BRIDGES_OF_A_SWITCH = 2;

/** What a rank tells the others of its port. */
interface Report {
  readonly problem: string | undefined;
  readonly reach: Reach | undefined;
  /** Whether it has tried to reach the GPU's memory. */
  readonly hasTried: boolean;
}

function warnOfSlowFabric(all: readonly Report[]): void {
  const ranksThat = (test: (report: Report) => boolean) => [...all.keys()].filter((rank) => test(all[rank]));
  const lacking = ranksThat(({ reach }) => reach === undefined);
  const refused = ranksThat(({ reach, hasTried }) => reach === 'staged' && hasTried);
  if (lacking.length === all.length) return;
  if (lacking.length > 0)
    warnOnce(
      `hosts are joined by TCP, which is slower than RDMA, because on ${ranksText(lacking)} ${all[lacking[0]].problem}`,
    );
  else if (refused.length > 0) {
    const fix = "Use NVIDIA's open kernel driver or load nvidia-peermem, and check the IOMMU and PCI access control.";
    warnOnce(
      `on ${ranksText(refused)} the adapter cannot reach the GPU's memory, so tiles go through the host's. ${fix}`,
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
  const env = new Environment(process.env);
  const [settings, gpuDirect] = [rdmaSettingsOf(env), env.choice('CCL_GPUDIRECT', ['auto', 'on', 'off']) ?? 'auto'];
  let device: RdmaDevice | undefined;
  let fabric: Fabric | undefined;
  let problem: CclError | undefined;
  let hasTried = false;
  try {
    const near = seatOf(pciFolderOf(gpu));
    device = RdmaDevice.open(settings, { localRank, near });
    fabric = new Fabric(gpu, device, host.size, peers);
    hasTried = gpuDirect === 'auto' ? sharedBridges(near, device.port.seat) >= BRIDGES_OF_A_SWITCH : gpuDirect === 'on';
    if (hasTried) await fabric.tryGpuDirect();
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
      hasTried,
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
