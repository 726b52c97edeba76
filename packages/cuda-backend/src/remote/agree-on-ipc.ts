// Whether two processes can open each other's memory is found by trying. MIG, containers and CUDA_VISIBLE_DEVICES each
// defeat any rule.

import { ranksText, reasonText } from '@ccl/core/internal';
import { thisMachine, warnOnce } from '@ccl/tcp-backend/internal';
import type { Export } from './exports.js';
import type { Meeting } from './meeting.js';
import type { Ref } from './notes.js';
import type { Sharing } from './sharing.js';
import { Stopped } from './stopped.js';

/** A rank's first staging memory and event, or why it could not export them. */
type Sample<T> = { readonly memory: T; readonly event: T } | string;

function sampleOf({ exports }: Sharing): Sample<Export> {
  try {
    const [slot, event] = [exports.staging.borrow(0), exports.events.borrow(0)];
    for (const each of [slot, event]) each.giveBack();
    return { memory: slot.slab.exported, event: event.exported };
  } catch (error) {
    return reasonText(error);
  }
}

/** Gives why a rank's sample cannot be opened, or null if it can. */
function obstacleTo({ imports }: Sharing, rank: number, sample: Sample<Ref>): string | null {
  if (typeof sample === 'string') return sample;
  try {
    for (const kind of ['memory', 'event'] as const) imports.open(rank, kind, sample[kind]);
    return null;
  } catch (error) {
    return error instanceof Stopped ? error.fault.message : reasonText(error);
  }
}

function warnOfStaging(hosts: readonly number[], obstacles: readonly (readonly (string | null)[])[]): void {
  const neighbourOf = (rank: number) =>
    hosts.findIndex((host, other) => other !== rank && host === hosts[rank] && obstacles[rank][other] !== null);
  const ranks = [...hosts.keys()].filter((rank) => neighbourOf(rank) >= 0);
  if (ranks.length === 0) return;
  const [first, neighbour] = [ranks[0], neighbourOf(ranks[0])];
  warnOnce(
    `${ranksText(ranks)} cannot reach a neighbour's GPU, so tiles go through host memory, which is slower. ` +
      `Rank ${first} tried rank ${neighbour}, and ${obstacles[first][neighbour]}. ` +
      'Let each rank see all the GPUs of its host, and check peer access with "nvidia-smi topo -p2p r".',
  );
}

/** Gives, for each pair of ranks, whether each can open the other's memory. */
export async function agreeOnIpc({ host, hosts }: Meeting, sharing: Sharing): Promise<boolean[][]> {
  const kernels = await host.allGatherObject(thisMachine().kernel);
  const neighbours = [...kernels.keys()].filter((rank) => rank !== host.rank && kernels[rank] === kernels[host.rank]);
  const own = neighbours.length > 0 ? sampleOf(sharing) : 'it is alone on its machine';
  const mentions =
    typeof own === 'string'
      ? []
      : [own.memory, own.event].flatMap((each) => neighbours.map((rank) => sharing.exports.mention(each, rank)));
  const plain = ({ id, handle }: Ref) => ({ id, handle });
  const samples = await host.allGatherObject<Sample<Ref>>(
    typeof own === 'string' ? own : { memory: plain(own.memory), event: plain(own.event) },
  );
  const obstacles = await host.allGatherObject(
    samples.map((sample, rank) => (neighbours.includes(rank) ? obstacleTo(sharing, rank, sample) : 'it is elsewhere')),
  );
  for (const onRead of mentions) onRead();
  if (host.rank === 0) warnOfStaging(hosts, obstacles);
  return obstacles.map((row, a) => row.map((obstacle, b) => obstacle === null && obstacles[b][a] === null));
}
