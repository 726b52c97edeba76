import { createHash, randomUUID } from 'node:crypto';
import { openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Glimpse, Station } from '@ccl/core/internal';
import type { Addon } from './native/addon.js';

/** Where the other ranks of a host find a rank's process and its status file. */
export interface Whereabouts {
  readonly pid: number;
  readonly statusFile: number | undefined;
}

/** By path. A process keeps its file for all its jobs. */
const statusFiles = new Map<string | undefined, number>();

/** Opens the file that `ccl run` has named, or else one with no name. It gives undefined if that cannot be done. */
export function openStatusFile(named: string | undefined): number | undefined {
  const path = named ?? join(tmpdir(), `ccl-${randomUUID()}`);
  try {
    statusFiles.set(named, statusFiles.get(named) ?? openSync(path, named ? 'r+' : 'wx+', 0o600));
    if (!named) rmSync(path, { force: true });
  } catch {
    // Only the last call of a rank that does not answer is then unknown.
  }
  return statusFiles.get(named);
}

function bytesAt(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    // The process has gone, or there is no /proc.
    return undefined;
  }
}

/** Looks at a process of this host. */
export function glimpseOf(pid: number, statusPath: string): Glimpse {
  return { isStopped: /^State:\s*t/im.test(`${bytesAt(`/proc/${pid}/status`)}`), file: bytesAt(statusPath) };
}

/** What a rank has learned at start-up. `neighbours` has the ranks whose processes it can see. */
export interface Surroundings {
  readonly key: string;
  readonly statusFile: number | undefined;
  readonly isWatched: boolean;
  readonly neighbours: ReadonlyMap<number, Whereabouts>;
}

/** `key` is a secret that all the job's ranks have. */
export function stationOf({ key, statusFile, isWatched, neighbours }: Surroundings, addon: Addon | undefined): Station {
  return {
    job: createHash('sha256').update(key).digest('hex').slice(0, 16),
    statusFile,
    isWatched: isWatched && statusFile !== undefined,
    map: addon?.mapFile,
    glimpse(rank) {
      const other = process.platform === 'linux' ? neighbours.get(rank) : undefined;
      return other && glimpseOf(other.pid, `/proc/${other.pid}/fd/${other.statusFile}`);
    },
  };
}
