import { worldRankOf } from '../backend/endpoint.js';
import type { Station } from '../backend/station.js';
import { cached } from '../cached.js';
import { CclError, printable, reasonText } from '../errors.js';
import { files, utf8, writeAll } from '../files.js';
import {
  type Decision,
  type Placing,
  RECORD_FORMAT,
  RECORDED_CALLS,
  type RecordHead,
  recordName,
} from './record-format.js';
import type { Sketch } from './sketch.js';
import { ENTRY_BYTES, Slate, type Standing } from './slate.js';

/** For each folder, the jobs that this thread has recorded there, with those of their ranks that are its own. */
const recorded = new Map<string, { readonly job: string; readonly ranks: Set<number> }[]>();

/** Counts those jobs from 1. A backend that does not name its jobs begins a new one when a rank comes again. */
function openingOf(folder: string, job: string, rank: number): number {
  const jobs = cached(recorded, folder, () => []);
  const known = jobs.findLastIndex((each) => each.job === job);
  const index = known >= 0 && !jobs[known].ranks.has(rank) ? known : jobs.push({ job, ranks: new Set() }) - 1;
  jobs[index].ranks.add(rank);
  return index + 1;
}

/** The file of one rank's record. All that is written has reached the kernel when the method returns. */
export class RecordFile {
  private path = '';
  private slate: Slate | undefined;
  private descriptor: number | undefined;
  private length = 0;

  constructor(private readonly folder: string) {}

  /** Nothing is written before this, since a newcomer has no place yet. It throws `UNAVAILABLE` if the file cannot be made. */
  open(placing: Placing, map: Station['map']): void {
    const { folder } = this;
    const rank = worldRankOf(placing, placing.rank);
    const opening = openingOf(folder, placing.job, rank);
    const head: RecordHead = { format: RECORD_FORMAT, version: 1, opening, ...placing };
    const json = JSON.stringify(head);
    const line = utf8.encode(`${json}${' '.repeat(7 - (utf8.encode(json).length % 8))}\n`);
    this.path = `${folder.replace(/\/$/, '')}/${recordName(rank, opening)}`;
    this.length = line.length + RECORDED_CALLS * ENTRY_BYTES;
    try {
      files().mkdirSync(folder, { recursive: true });
      // A job that is still running may have the old file mapped, and would not survive its being emptied.
      files().rmSync(this.path, { force: true });
      this.descriptor = files().openSync(this.path, 'wx+');
      writeAll(this.descriptor, line, 0);
      this.slate = new Slate(this.descriptor, line.length, RECORDED_CALLS, map);
    } catch (cause) {
      this.close();
      throw new CclError('UNAVAILABLE', `cannot write the record ${this.path}: ${reasonText(cause)}`, { cause });
    }
  }

  note(sketch: Sketch, standing: Standing): void {
    try {
      if (this.descriptor !== undefined) this.slate?.write(sketch, standing);
    } catch (error) {
      this.giveUp(error);
    }
  }

  append(decision: Decision): void {
    const line = utf8.encode(`${JSON.stringify(decision)}\n`);
    try {
      if (this.descriptor !== undefined) writeAll(this.descriptor, line, this.length);
      this.length += line.length;
    } catch (error) {
      this.giveUp(error);
    }
  }

  close(): void {
    if (this.descriptor !== undefined) files().closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  /** The job is worth more than its record. */
  private giveUp(error: unknown): void {
    this.close();
    console.error('%s', printable(`ccl: the record ${this.path} ends here, and the job goes on: ${reasonText(error)}`));
  }
}
