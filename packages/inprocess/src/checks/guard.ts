import type { DType } from '@ccl/core';

/** A region of up to this size is guarded whole, and a larger one in stripes that include both of its ends. */
const WHOLE_BYTES = 1 << 20;
const [STRIPES, STRIPE_BYTES] = [64, 4096];

/**
 * Little-endian patterns that are signalling NaNs as floats, so that even `x *= 1` changes them, and far from any likely
 * value as integers.
 */
const PATTERNS: Partial<Record<DType, readonly number[]>> = {
  f8e4m3: [0x7f],
  f8e5m2: [0x7f],
  f16: [0xa5, 0x7f],
  bf16: [0xa5, 0x7f],
  f32: [0xa5, 0xa5, 0xa5, 0x7f],
  c64: [0xa5, 0xa5, 0xa5, 0x7f],
  f64: [0xa5, 0xa5, 0xa5, 0xa5, 0xa5, 0xa5, 0xf5, 0x7f],
  c128: [0xa5, 0xa5, 0xa5, 0xa5, 0xa5, 0xa5, 0xf5, 0x7f],
};

const poisons = new Map<DType, Uint8Array>();

function poisonFor(dtype: DType, length: number): Uint8Array {
  let poison = poisons.get(dtype);
  if (!poison || poison.length < length) {
    const pattern = PATTERNS[dtype] ?? [0xa5];
    poison = new Uint8Array(2 * length).map((_, index) => pattern[index % pattern.length]);
    poisons.set(dtype, poison);
  }
  return poison.subarray(0, length);
}

function stripesOf(bytes: Uint8Array): Uint8Array[] {
  if (bytes.length <= WHOLE_BYTES) return [bytes];
  const startOf = (index: number) => Math.floor((index * (bytes.length - STRIPE_BYTES)) / (STRIPES - 1) / 16) * 16;
  return Array.from({ length: STRIPES }, (_, index) =>
    bytes.subarray(startOf(index), index === STRIPES - 1 ? undefined : startOf(index) + STRIPE_BYTES),
  );
}

/** `b` starts on a word. */
function isEqual(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  const words = a.length > 64 && a.byteOffset % 4 === 0 ? a.length >> 2 : 0;
  if (words > 0) {
    const [x, y] = [new Int32Array(a.buffer, a.byteOffset, words), new Int32Array(b.buffer, b.byteOffset, words)];
    for (let i = 0; i < words; i++) if (x[i] !== y[i]) return false;
  }
  for (let i = 4 * words; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Notices if a program changes a region. One that a call writes is hidden from the program, and is only then watched. */
export class Guard {
  private readonly stripes: Uint8Array[];
  /** The true contents, as of the last look. */
  private readonly kept: Uint8Array[];
  private poison: Uint8Array[] | undefined;
  private isHidden = false;

  constructor(
    bytes: Uint8Array,
    private readonly dtype: DType,
    private readonly isWritten: boolean,
  ) {
    this.stripes = stripesOf(bytes);
    this.kept = this.stripes.map((stripe) => stripe.slice());
  }

  isIntact(): boolean {
    if (this.isWritten && !this.isHidden) return true;
    const due = (this.isHidden && this.poison) || this.kept;
    return this.stripes.every((stripe, index) => isEqual(stripe, due[index]));
  }

  /** Puts poison in place of the contents. */
  hide(): void {
    if (!this.isWritten || this.isHidden || this.isDetached()) return;
    this.isHidden = true;
    this.poison ??= this.stripes.map(({ length }) => poisonFor(this.dtype, length));
    for (let index = 0; index < this.stripes.length; index++) {
      this.kept[index].set(this.stripes[index]);
      this.stripes[index].set(this.poison[index]);
    }
  }

  show(): void {
    if (this.isHidden && !this.isDetached())
      for (const [index, stripe] of this.stripes.entries()) stripe.set(this.kept[index]);
    this.isHidden = false;
  }

  private isDetached(): boolean {
    return this.stripes[0].length === 0;
  }
}
