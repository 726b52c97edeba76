// What `ccl doctor` says of one host.

import { statfsSync } from 'node:fs';
import { reasonText } from '@ccl/core/internal';
import { addressText } from './launch/address.js';
import { configure } from './launch/config.js';
import { Environment } from './launch/environment.js';
import { limitOn } from './launch/limits.js';
import { launcherOf } from './launch/nesting.js';
import { type Addon, loadAddon } from './native/addon.js';
import { Segments } from './native/segments.js';
import { rdmaSettingsOf } from './rdma/choose.js';
import { RdmaDevice } from './rdma/device.js';
import { portText, readPorts } from './rdma/ports.js';

export interface Finding {
  readonly topic: string;
  /** `absent` is something that a job can do without. A problem's text ends with its fix. */
  readonly verdict: 'ok' | 'absent' | 'problem';
  readonly text: string;
}

type Judged = readonly [Finding['verdict'], string];

/** A rank has up to six for each peer, and Node has its own. */
const descriptorsFor = (size: number) => 6 * size + 64;
/** An RDMA link registers about this much for each peer and communicator. */
const LOCKED_BYTES_PER_PEER = 10 * 2 ** 20;

/** The finding on a topic. What `examine` throws is a problem. */
export function findingOn(topic: string, examine: () => Judged): Finding {
  try {
    const [verdict, text] = examine();
    return { topic, verdict, text };
  } catch (error) {
    return { topic, verdict: 'problem', text: reasonText(error) };
  }
}

const mebibytes = (bytes: number) => (bytes === Infinity ? 'unlimited' : `${Number((bytes / 2 ** 20).toFixed(2))} MiB`);

function sharedMemory(addon: Addon): Judged {
  const segments = new Segments(addon, 2);
  segments.open(1, segments.offer);
  segments.close();
  if (!segments.problem) return ['ok', 'it can be made, and opened through /proc'];
  return ['problem', `ranks of a host will use TCP: ${segments.problem}`];
}

function devShm(): Judged {
  try {
    const { bavail, bsize } = statfsSync('/dev/shm');
    return ['ok', `${mebibytes(bavail * bsize)} free, of which ccl needs none`];
  } catch {
    return ['absent', 'there is none, and ccl needs none'];
  }
}

function rdma(env: Environment): Judged {
  const [ports, settings] = [readPorts(), rdmaSettingsOf(env)];
  const isWanted = settings.allowed?.rule === 'only' || env.text('CCL_TRANSPORT')?.toLowerCase() === 'ib';
  if (!isWanted && ports.every(({ unfit }) => unfit)) {
    const cause = ports.length === 0 ? 'there is no device' : `${portText(ports[0])} ${ports[0].unfit}`;
    return ['absent', `${cause}, so hosts are joined by TCP`];
  }
  const device = RdmaDevice.open(settings, { localRank: 0 });
  device.close();
  const all = ports.map(
    (port) =>
      `${portText(port)} (${port.unfit ? `which ${port.unfit}` : `${port.fabric}, ${port.gigabits} Gb/s, ${port.state}`})`,
  );
  return ['ok', `${all.join(', ')}. A host's first rank takes ${portText(device.port)} with GID ${device.gidIndex}`];
}

function lockedMemory(size: number): Judged {
  const [limit, needed] = [limitOn('locked memory'), Math.max(size - 1, 1) * LOCKED_BYTES_PER_PEER];
  if (limit >= needed || readPorts().every(({ unfit }) => unfit)) return ['ok', mebibytes(limit)];
  const fix = 'Raise it with "ulimit -l unlimited", or for a container "--ulimit memlock=-1".';
  return ['problem', `${mebibytes(limit)}, and RDMA may need ${mebibytes(needed)}. ${fix}`];
}

function openFiles(size: number): Judged {
  const [limit, needed] = [limitOn('open files'), descriptorsFor(size)];
  if (limit >= needed) return ['ok', `${limit}`];
  return ['problem', `${limit}, and a rank of ${size} may need ${needed}. Raise it with "ulimit -n ${needed}".`];
}

/** `size` is that of the job that this process is a rank of, or 1. */
export function examineHost(): { findings: Finding[]; size: number } {
  const [env, addon] = [new Environment(process.env), loadAddon()];
  let size = 1;
  const launcher = findingOn('launcher', () => {
    const config = configure(undefined, env);
    if (!('place' in config)) return ['absent', 'this process is a job of its own'];
    size = config.place.size;
    return ['ok', `${launcherOf(env).name}, with ${size} ranks that meet at ${addressText(config.place.address)}`];
  });
  const native =
    typeof addon === 'string'
      ? []
      : [
          findingOn('vector instructions', () => ['ok', addon.simd.join(', ')]),
          findingOn('shared memory', () => sharedMemory(addon)),
        ];
  const linux =
    process.platform !== 'linux'
      ? []
      : [
          findingOn('/dev/shm', devShm),
          findingOn('RDMA', () => rdma(env)),
          findingOn('locked memory', () => lockedMemory(size)),
          findingOn('open files', () => openFiles(size)),
        ];
  const engine = findingOn('engine', () =>
    typeof addon === 'string'
      ? [linux.length > 0 ? 'problem' : 'absent', `portable: ${addon}`]
      : ['ok', `native, on Node ${process.version}`],
  );
  return { findings: [engine, ...native, ...linux, launcher], size };
}
