import { algorithmCode } from '../algorithms/algorithm.js';
import { dtypeCode } from '../data/dtype.js';
import { opCode } from '../data/reduction.js';
import { codesOf } from '../lookup.js';
import { CALL_NAMES, type Descriptor } from './descriptor.js';

const converter = new DataView(new ArrayBuffer(8));

/** Gives a 64-bit value from its two halves. */
export function bigintOf(low: number, high: number): bigint {
  converter.setInt32(0, low, true);
  converter.setInt32(4, high, true);
  return converter.getBigUint64(0, true);
}

/**
 * A 64-bit hash, in two halves so that it takes only 32-bit arithmetic. Each step is one-to-one, so two inputs that
 * differ in a single word never collide.
 */
export class Fingerprint {
  low = 0x243f6a88;
  high = 0x13198a2e;

  addWord(word: number): this {
    const low = Math.imul(this.low ^ word, 0x9e3779b1);
    const high = Math.imul(this.high + (low >>> 7) + word, 0x85ebca6b);
    this.low = low ^ (low >>> 15);
    this.high = high ^ (high >>> 13);
    return this;
  }

  /** For a safe integer that is not negative. */
  addCount(count: number): this {
    return count < 2 ** 31 ? this.addWord(count) : this.addWord(count | (1 << 31)).addWord((count / 2 ** 31) | 0);
  }

  addCounts(counts: readonly number[]): this {
    for (let index = 0; index < counts.length; index++) this.addCount(counts[index]);
    return this;
  }

  addText(text: string): this {
    for (let index = 0; index < text.length; index++) this.addWord(text.charCodeAt(index));
    return this;
  }

  add({ low, high }: Fingerprint): this {
    this.low = (Math.imul(this.low, 0x9e3779b1) + low) | 0;
    this.high = (Math.imul(this.high, 0x85ebca6b) + high) | 0;
    return this;
  }

  equals({ low, high }: Fingerprint): boolean {
    return this.low === low && this.high === high;
  }

  toBigInt(): bigint {
    return bigintOf(this.low, this.high);
  }
}

export function fingerprintFrom(value: bigint): Fingerprint {
  const fingerprint = new Fingerprint();
  converter.setBigUint64(0, value, true);
  fingerprint.low = converter.getInt32(0, true);
  fingerprint.high = converter.getInt32(4, true);
  return fingerprint;
}

const callCode = codesOf(CALL_NAMES);

/** What each tile of a call carries in place of its descriptor. All refused calls are alike. */
export function fingerprintFor(descriptor: Descriptor): Fingerprint {
  const {
    call,
    refused,
    dtype,
    outputDtype,
    op,
    count = 0,
    digest,
    rowLength,
    root = 0,
    algorithm,
    label,
  } = descriptor;
  const fingerprint = new Fingerprint();
  if (refused) return fingerprint;
  const codes =
    callCode(call) |
    (dtype === undefined ? 0 : (dtypeCode(dtype) + 1) << 5) |
    (op === undefined ? 0 : (opCode(op) + 1) << 10);
  // A root has at most 16 bits.
  fingerprint.addWord(codes | (root << 15)).addCount(count);
  if (descriptor.customOp ?? descriptor.exclusive ?? descriptor.indices) addReduction(fingerprint, descriptor);
  const isPlain =
    outputDtype === undefined &&
    algorithm === undefined &&
    digest === undefined &&
    rowLength === undefined &&
    label === undefined;
  return isPlain ? fingerprint : addRest(fingerprint, descriptor);
}

function addReduction(fingerprint: Fingerprint, { customOp = '', width = 0, exclusive, indices }: Descriptor): void {
  const codes = (exclusive ? 1 : 0) | (indices === undefined ? 0 : (dtypeCode(indices) + 1) << 1);
  fingerprint
    .addWord(codes | (customOp.length << 6))
    .addCount(width)
    .addText(customOp);
}

function addRest(
  fingerprint: Fingerprint,
  { outputDtype, algorithm, digest, rowLength, label }: Descriptor,
): Fingerprint {
  const codes =
    (outputDtype === undefined ? 0 : dtypeCode(outputDtype) + 1) |
    (algorithm === undefined ? 0 : (algorithmCode(algorithm) + 1) << 5);
  fingerprint
    .addWord(codes | (digest === undefined ? 0 : 1 << 10) | ((label?.length ?? -1) << 11))
    .addCount(rowLength ?? 0);
  if (digest !== undefined) {
    converter.setBigUint64(0, digest, true);
    fingerprint.addWord(converter.getInt32(0, true)).addWord(converter.getInt32(4, true));
  }
  return fingerprint.addText(label ?? '');
}

export const fingerprintOf = (descriptor: Descriptor): bigint => fingerprintFor(descriptor).toBigInt();
