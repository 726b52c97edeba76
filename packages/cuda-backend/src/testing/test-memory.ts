import { randomBytes } from 'node:crypto';
import { closeSync, openSync, readSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const POISON = 0xcd;
export const PINNED = -1;

interface Region {
  readonly start: bigint;
  readonly bytes: Uint8Array;
  readonly device: number;
  /** Memory that is shared with another process is mirrored in a file. */
  file?: { readonly fd: number; readonly path: string; readonly isOwn: boolean };
}

const pathOf = (handle: Uint8Array) =>
  join(tmpdir(), `ccl-test-ipc-${Buffer.from(handle.subarray(8, 24)).toString('hex')}`);

/** The test driver's address space. Fresh memory is poisoned, and made-up addresses are never reused. */
export class TestMemory {
  private readonly regions: Region[] = [];
  private next = 1n << 40n;

  constructor(private readonly addressOf?: (bytes: Uint8Array) => number) {}

  used(device: number): number {
    return this.regions.reduce((sum, region) => sum + (region.device === device ? region.bytes.length : 0), 0);
  }

  add(device: number, length: number): Region {
    const bytes = new Uint8Array(length).fill(POISON);
    const region = { start: this.addressOf ? BigInt(this.addressOf(bytes)) : this.next, bytes, device };
    this.next += BigInt(length + 1024 - (length % 512));
    this.regions.splice(this.regions.findLastIndex(({ start }) => start < region.start) + 1, 0, region);
    return region;
  }

  remove(pointer: bigint): void {
    const [{ file }] = this.regions.splice(this.regions.indexOf(this.at(pointer, 0)), 1);
    if (file) closeSync(file.fd);
    if (file?.isOwn) rmSync(file.path);
  }

  find(pointer: bigint): Region | undefined {
    let [low, high] = [0, this.regions.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.regions[middle].start <= pointer) low = middle;
      else high = middle;
    }
    const region = this.regions[low];
    return region && pointer >= region.start && pointer < region.start + BigInt(region.bytes.length)
      ? region
      : undefined;
  }

  at(pointer: bigint, length: number): Region {
    const region = this.find(pointer);
    if (!region || Number(pointer - region.start) + length > region.bytes.length)
      throw new Error('an illegal memory access was encountered');
    return region;
  }

  read(pointer: bigint, length: number): Uint8Array {
    const { start, bytes, file } = this.at(pointer, length);
    const offset = Number(pointer - start);
    if (file && !file.isOwn) readSync(file.fd, bytes, offset, length, offset);
    return bytes.subarray(offset, offset + length);
  }

  write(pointer: bigint, data: Uint8Array): void {
    const { start, bytes, file } = this.at(pointer, data.length);
    bytes.set(data, Number(pointer - start));
    if (file) writeSync(file.fd, data, 0, data.length, Number(pointer - start));
  }

  export(pointer: bigint): Uint8Array {
    const [region, handle] = [this.at(pointer, 0), randomBytes(64)];
    handle.writeUInt32LE(process.pid, 0);
    handle.writeUInt32LE(region.bytes.length, 4);
    region.file = { fd: openSync(pathOf(handle), 'wx+', 0o600), path: pathOf(handle), isOwn: true };
    return handle;
  }

  import(device: number, handle: Uint8Array): bigint {
    const fields = Buffer.from(handle);
    if (fields.readUInt32LE(0) === process.pid) throw new Error('a process cannot open its own IPC handle');
    const file = { fd: openSync(pathOf(handle), 'r'), path: pathOf(handle), isOwn: false };
    return Object.assign(this.add(device, fields.readUInt32LE(4)), { file }).start;
  }
}
