import type { Station } from '../backend/station.js';
import { writeAll } from '../files.js';
import { Sketch } from './sketch.js';

/** The numbers of an entry, each an f64. The UTF-16 code units of its two texts follow. */
enum Field {
  /** One more than the call's number among its rank's. It is 0 while the entry is being written. */
  Ordinal,
  Hash,
  Told,
  Decisions,
  Codes,
  Number,
  Count,
  Peer,
  Tag,
  Transfers,
  /** The lengths of the texts, in the lowest byte and the next. */
  Lengths,
}

export const ENTRY_BYTES = 256;
const [WORDS, COMMUNICATOR] = [
  { at: 44, most: 52 },
  { at: 96, most: 32 },
];

/** How far a rank had come as it issued a call. */
export interface Standing {
  /** That call included. */
  readonly issued: number;
  /** Of all the calls that it had issued. */
  readonly hash: number;
  readonly told: number;
  /** How many its record had. */
  readonly decisions: number;
}

/** A rank's latest calls, in a file. Another process can read them there while this one is busy, stopped or dead. */
export class Slate {
  private readonly numbers: Float64Array;
  private readonly units: Uint16Array;
  private readonly isMapped: boolean;
  private next = 0;

  /** It lies from `offset`, a multiple of 8, and has room for `entries` calls. */
  constructor(
    private readonly descriptor: number,
    private readonly offset: number,
    private readonly entries: number,
    map: Station['map'],
  ) {
    const bytes = entries * ENTRY_BYTES;
    // A page that the disk turned out to have no room for would end the process.
    writeAll(descriptor, new Uint8Array(bytes), offset);
    const [buffer, start] = map ? [map(descriptor, offset + bytes), offset] : [new ArrayBuffer(bytes), 0];
    this.numbers = new Float64Array(buffer, start, bytes / 8);
    this.units = new Uint16Array(buffer, start, bytes / 2);
    this.isMapped = map !== undefined;
  }

  write(sketch: Sketch, { issued, hash, told, decisions }: Standing): void {
    const { numbers } = this;
    const at = this.next * (ENTRY_BYTES / 8);
    this.next = this.next + 1 === this.entries ? 0 : this.next + 1;
    numbers[at + Field.Ordinal] = 0;
    numbers[at + Field.Hash] = hash;
    numbers[at + Field.Told] = told;
    numbers[at + Field.Decisions] = decisions;
    numbers[at + Field.Codes] = sketch.codes;
    numbers[at + Field.Number] = sketch.number;
    numbers[at + Field.Count] = sketch.count;
    numbers[at + Field.Peer] = sketch.peer;
    numbers[at + Field.Tag] = sketch.tag;
    numbers[at + Field.Transfers] = sketch.transfers;
    numbers[at + Field.Lengths] =
      sketch.words === '' && sketch.communicator === '' ? 0 : this.writeTexts(4 * at, sketch);
    numbers[at + Field.Ordinal] = issued;
    if (!this.isMapped)
      writeAll(this.descriptor, new Uint8Array(numbers.buffer, 8 * at, ENTRY_BYTES), this.offset + 8 * at);
  }

  private writeTexts(at: number, { words, communicator }: Sketch): number {
    const first = this.writeText(at + WORDS.at, WORDS.most, words);
    return first | (this.writeText(at + COMMUNICATOR.at, COMMUNICATOR.most, communicator) << 8);
  }

  private writeText(at: number, most: number, text: string): number {
    const length = Math.min(text.length, most);
    for (let index = 0; index < length; index++) this.units[at + index] = text.charCodeAt(index);
    return length;
  }
}

/** A call that has been read from a slate. */
export interface Noted extends Standing {
  readonly text: string;
}

/** The calls in the whole entries of a slate's bytes, oldest first. */
export function readSlate(bytes: Uint8Array): Noted[] {
  const calls: Noted[] = [];
  for (let start = 0; start + ENTRY_BYTES <= bytes.length; start += ENTRY_BYTES) {
    const { buffer } = new Uint8Array(bytes.subarray(start, start + ENTRY_BYTES));
    const [issued, hash, told, decisions, codes, number, count, peer, tag, transfers, lengths] = new Float64Array(
      buffer,
    );
    const units = new Uint16Array(buffer);
    const [words, communicator] = [WORDS, COMMUNICATOR].map(({ at, most }, index) =>
      String.fromCharCode(...units.subarray(at, at + Math.min((lengths >> (8 * index)) & 255, most))),
    );
    const sketch = Object.assign(new Sketch(), { codes, number, count, peer, tag, transfers, words, communicator });
    if (issued !== 0) calls.push({ issued, hash, told, decisions, text: `${sketch}` });
  }
  return calls.sort((a, b) => a.issued - b.issued);
}
