import { ALGORITHM_CODES } from '../algorithms/algorithm.js';
import { codesOf } from '../codes.js';
import { DTYPE_CODES } from '../data/dtype.js';
import { OP_CODES } from '../data/reduction.js';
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
    return this.addWord(count | 0).addWord((count / 2 ** 32) | 0);
  }

  addCounts(counts: readonly number[]): this {
    for (const count of counts) this.addCount(count);
    return this;
  }

  add({ low, high }: Fingerprint): this {
    return this.addWord(low).addWord(high);
  }

  toBigInt(): bigint {
    return bigintOf(this.low, this.high);
  }
}

const CALL_CODES = codesOf(CALL_NAMES);

/** What each tile of a call carries in place of its descriptor. All refused calls are alike. */
export function fingerprintFor(descriptor: Descriptor): Fingerprint {
  const { call, refused, dtype, outputDtype, op, count, digest, rowLength, root, algorithm, label } = descriptor;
  const fingerprint = new Fingerprint();
  if (refused) return fingerprint;
  const codes =
    CALL_CODES[call] |
    (dtype === undefined ? 0 : (DTYPE_CODES[dtype] + 1) << 6) |
    (outputDtype === undefined ? 0 : (DTYPE_CODES[outputDtype] + 1) << 11) |
    (op === undefined ? 0 : (OP_CODES[op] + 1) << 16) |
    (algorithm === undefined ? 0 : (ALGORITHM_CODES[algorithm] + 1) << 21) |
    (digest === undefined ? 0 : 1 << 25) |
    (rowLength === undefined ? 0 : 1 << 26) |
    (label === undefined ? 0 : 1 << 27);
  fingerprint
    .addWord(codes)
    .addWord(root ?? 0)
    .addCount(count ?? 0);
  if (rowLength !== undefined) fingerprint.addCount(rowLength);
  if (digest !== undefined) {
    converter.setBigUint64(0, digest, true);
    fingerprint.addWord(converter.getInt32(0, true)).addWord(converter.getInt32(4, true));
  }
  if (label !== undefined) for (let i = 0; i < label.length; i++) fingerprint.addWord(label.charCodeAt(i));
  return fingerprint;
}

export const fingerprintOf = (descriptor: Descriptor): bigint => fingerprintFor(descriptor).toBigInt();
