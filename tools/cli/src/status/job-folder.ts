// A launcher keeps a folder that only its user can enter. It has a list of the job's processes, and a status file for
// each rank. So `ccl status` needs no answer from any process, and no other user can ask.

import { lstatSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ancestors } from '@ccl/tcp-backend/internal';

const PREFIX = 'ccl-job-';

export interface RankProcess {
  readonly pid: number | undefined;
  /** Set once it has ended. */
  readonly ending?: string | undefined;
}

/** What a launcher says of its job. */
export interface Roster {
  readonly pid: number;
  /** The processes above the launcher, nearest first. One of them may be all that a user knows it by, as with npx. */
  readonly ancestors: readonly number[];
  readonly command: readonly string[];
  readonly startedMs: number;
  readonly ranks: RankProcess[];
}

export const statusFileIn = (folder: string, rank: number): string => join(folder, `rank-${rank}`);

/** A job runs all the same where the folder cannot be made or written. */
function ifPossible<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export class JobFolder {
  private isDue = false;

  private constructor(
    readonly path: string,
    private readonly roster: Roster,
  ) {}

  static create(command: readonly string[]): JobFolder | undefined {
    const roster = {
      pid: process.pid,
      ancestors: ancestors().map(({ pid }) => pid),
      command,
      startedMs: Date.now(),
      ranks: [],
    };
    return ifPossible(() => new JobFolder(mkdtempSync(join(tmpdir(), PREFIX)), roster));
  }

  newStatusFile(rank: number): string | undefined {
    const path = statusFileIn(this.path, rank);
    return ifPossible(() => writeFileSync(path, '') ?? path);
  }

  update(rank: number, process: RankProcess): void {
    this.roster.ranks[rank] = process;
    if (this.isDue) return;
    this.isDue = true;
    queueMicrotask(() => {
      this.isDue = false;
      ifPossible(() => {
        writeFileSync(join(this.path, 'next.json'), JSON.stringify(this.roster));
        renameSync(join(this.path, 'next.json'), join(this.path, 'job.json'));
      });
    });
  }

  remove(): void {
    ifPossible(() => rmSync(this.path, { recursive: true, force: true }));
  }
}

/** It gives undefined if the folder is not that of a running job of this user. */
export function rosterIn(folder: string): Roster | undefined {
  return ifPossible(() => {
    const stat = lstatSync(folder);
    if (!stat.isDirectory() || stat.uid !== (process.getuid?.() ?? stat.uid)) return undefined;
    const roster: Roster = JSON.parse(readFileSync(join(folder, 'job.json'), 'utf8'));
    return process.kill(roster.pid, 0) && roster;
  });
}

/** This user's running jobs, oldest first. */
export function ownJobs(): { readonly folder: string; readonly roster: Roster }[] {
  const names = ifPossible(() => readdirSync(tmpdir()).filter((name) => name.startsWith(PREFIX))) ?? [];
  const jobs = names.flatMap((name) => {
    const [folder, roster] = [join(tmpdir(), name), rosterIn(join(tmpdir(), name))];
    return roster ? { folder, roster } : [];
  });
  return jobs.sort((a, b) => a.roster.startedMs - b.roster.startedMs);
}
