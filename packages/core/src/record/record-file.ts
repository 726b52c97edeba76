import type { AnyEndpoint } from '../backend/adapter.js';
import { CclError, printable, reasonText } from '../errors.js';
import { files, utf8, writeAll } from '../files.js';
import { type Decision, RECORD_FORMAT, RECORDED_CALLS, type RecordHead, recordName } from './record-format.js';
import type { Sketch } from './sketch.js';
import { ENTRY_BYTES, Slate, type Standing } from './slate.js';

/** For each rank that this thread has been, how many times. */
const openings = new Map<number, number>();

/** The file of one rank's record. All that is written has reached the kernel when the method returns. */
export class RecordFile {
  private readonly path: string;
  private readonly slate: Slate;
  private descriptor: number | undefined;
  private length: number;

  /** It throws `UNAVAILABLE` if the file cannot be made. */
  constructor(folder: string, endpoint: AnyEndpoint, eagerBytes: number) {
    const { rank, size, localRank, topology, settings, station } = endpoint;
    const opening = (openings.get(rank) ?? 0) + 1;
    openings.set(rank, opening);
    const head: RecordHead = {
      format: RECORD_FORMAT,
      version: 1,
      job: station?.job ?? '',
      opening,
      rank,
      size,
      localRank,
      topology,
      eagerBytes,
      maxMessageBytes: settings.maxMessageBytes,
    };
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
      this.slate = new Slate(this.descriptor, line.length, RECORDED_CALLS, station?.map);
    } catch (cause) {
      this.close();
      throw new CclError('UNAVAILABLE', `cannot write the record ${this.path}: ${reasonText(cause)}`, { cause });
    }
  }

  note(sketch: Sketch, standing: Standing): void {
    try {
      if (this.descriptor !== undefined) this.slate.write(sketch, standing);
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
