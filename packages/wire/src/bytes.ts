import { CclError, type DType } from '@ccl/core';
import { elementBytes, invalid } from '@ccl/core/internal';

/** Bounds what a decoder accepts. */
export interface DecodeLimits {
  /** The most data in one frame or array. The default is 16 GiB. */
  readonly maxBytes?: number | undefined;
}

export const malformed = (message: string): CclError => new CclError('PROTOCOL', message);

/** The size of `count` elements, if it is within the limit. */
export function checkedBytes(what: string, count: number, dtype: DType, { maxBytes = 2 ** 34 }: DecodeLimits): number {
  const bytes = count * elementBytes(dtype);
  if (!Number.isSafeInteger(bytes)) throw malformed(`the size of ${what} overflows`);
  if (bytes > maxBytes) throw malformed(`${what} has ${bytes} bytes, and the limit is ${maxBytes}`);
  return bytes;
}

/** The same bytes where an array of `dtype` can start, which takes a copy only if they are not there already. */
export function aligned(bytes: Uint8Array, dtype: DType): Uint8Array {
  const alignment = elementBytes(dtype) / (dtype === 'c64' || dtype === 'c128' ? 2 : 1);
  return bytes.byteOffset % alignment === 0 ? bytes : new Uint8Array(bytes);
}

export function concat(pieces: readonly Uint8Array[]): Uint8Array {
  const joined = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    joined.set(piece, offset);
    offset += piece.length;
  }
  return joined;
}

/** Reads little-endian fields in order. Whatever is missing or out of range is `PROTOCOL`. */
export class Reader {
  private offset = 0;

  constructor(
    private readonly source: Uint8Array,
    private readonly what: string,
  ) {
    if (!ArrayBuffer.isView(source) || source.BYTES_PER_ELEMENT !== 1) throw invalid('bytes', 'a Uint8Array', source);
  }

  get remaining(): number {
    return this.source.length - this.offset;
  }

  u8(): number {
    return this.source[this.advance(1)];
  }

  u32(): number {
    const { source } = this;
    const at = this.advance(4);
    return (source[at] | (source[at + 1] << 8) | (source[at + 2] << 16) | (source[at + 3] << 24)) >>> 0;
  }

  u64(): bigint {
    return BigInt(this.u32()) | (BigInt(this.u32()) << 32n);
  }

  /** A u64 that a number can hold. */
  count(name = 'a number'): number {
    return this.safe(name, this.u32() + this.u32() * 2 ** 32);
  }

  signed(): number {
    return this.safe('a number', this.u32() + (this.u32() | 0) * 2 ** 32);
  }

  /** A byte that stands for one of `choices`. */
  choice<T>(name: string, choices: readonly T[]): T {
    const index = this.u8();
    if (index >= choices.length) throw malformed(`${this.what} has the unknown ${name} ${index}`);
    return choices[index];
  }

  bytes(length: number): Uint8Array {
    const start = this.advance(length);
    return new Uint8Array(this.source.buffer, this.source.byteOffset + start, length);
  }

  text(length: number): string {
    const bytes = this.bytes(length);
    try {
      return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
    } catch {
      throw malformed(`${this.what} has text that is not UTF-8`);
    }
  }

  /** Checks that nothing is left. */
  end(): void {
    if (this.remaining > 0) throw malformed(`${this.what} has ${this.remaining} bytes after its end`);
  }

  private safe(name: string, value: number): number {
    if (!Number.isSafeInteger(value)) throw malformed(`${this.what} has ${name} that is too large`);
    return value;
  }

  private advance(length: number): number {
    if (length > this.remaining) throw malformed(`${this.what} is cut short`);
    this.offset += length;
    return this.offset - length;
  }
}

/** Writes little-endian fields in order. A value that its field cannot hold is `INVALID_ARGUMENT`. */
export class Writer {
  private buffer: Uint8Array;
  private length = 0;

  /** It writes in `room` for as long as that holds all, since making an array takes longer than filling it. */
  constructor(
    capacity = 64,
    private readonly room?: Uint8Array,
  ) {
    this.buffer = room ?? new Uint8Array(capacity);
  }

  u8(value: number): this {
    return this.integer(value, 1, 0, 0xff);
  }

  u32(value: number): this {
    return this.integer(value, 4, 0, 0xffffffff);
  }

  u64(value: bigint): this {
    if (typeof value !== 'bigint' || value !== BigInt.asUintN(64, value))
      throw invalid('a digest', 'a 64-bit bigint', value);
    return this.u32(Number(value & 0xffffffffn)).u32(Number(value >> 32n));
  }

  count(value: number): this {
    return this.integer(value, 8, 0, Number.MAX_SAFE_INTEGER);
  }

  signed(value: number): this {
    return this.integer(value, 8, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
  }

  choice<T>(name: string, choices: readonly T[], value: T): this {
    if (!choices.includes(value)) throw invalid(name, `one of ${choices.join(', ')}`, value);
    return this.u8(choices.indexOf(value));
  }

  bytes(bytes: Uint8Array): this {
    const start = this.advance(bytes.length);
    this.buffer.set(bytes, start);
    return this;
  }

  finish(): Uint8Array {
    if (this.buffer === this.room) return this.buffer.subarray(0, this.length);
    return this.length === this.buffer.length ? this.buffer : this.buffer.slice(0, this.length);
  }

  private integer(value: number, bytes: number, least: number, most: number): this {
    if (!Number.isInteger(value) || value < least || value > most) {
      throw invalid('a field', `an integer from ${least} to ${most}`, value);
    }
    const start = this.advance(bytes);
    if (bytes === 1) this.buffer[start] = value;
    else this.word(start, value);
    if (bytes === 8) this.word(start + 4, Math.floor(value / 2 ** 32));
    return this;
  }

  private word(at: number, value: number): void {
    const { buffer } = this;
    buffer[at] = value;
    buffer[at + 1] = value >>> 8;
    buffer[at + 2] = value >>> 16;
    buffer[at + 3] = value >>> 24;
  }

  private advance(bytes: number): number {
    if (this.length + bytes > this.buffer.length) {
      const larger = new Uint8Array(Math.max(2 * this.buffer.length, this.length + bytes));
      larger.set(this.buffer);
      this.buffer = larger;
    }
    this.length += bytes;
    return this.length - bytes;
  }
}
