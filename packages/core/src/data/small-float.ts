import type { DType } from './dtype.js';

const bits = new DataView(new ArrayBuffer(8));
const EXPONENT_LIMIT = 160;
const POWERS_OF_TWO = Float64Array.from({ length: 2 * EXPONENT_LIMIT }, (_, i) => 2 ** (i - EXPONENT_LIMIT));

/** A float format of 8 or 16 bits, whose values JavaScript holds as codes in an integer array. */
class SmallFloat {
  private readonly signBit: number;
  private readonly bias: number;
  private values: Float32Array | undefined;

  /** The code after `largest` is what overflow gives: infinity, or NaN in a format that has no infinity. */
  constructor(
    exponentBits: number,
    private readonly fractionBits: number,
    private readonly largest: number,
    private readonly nan: number,
  ) {
    this.signBit = 1 << (exponentBits + fractionBits);
    this.bias = (1 << (exponentBits - 1)) - 1;
  }

  /** The code nearest to `value`, ties to even. */
  round(value: number): number {
    if (Number.isNaN(value)) return this.nan;
    bits.setFloat64(0, value);
    const high = bits.getInt32(0);
    const sign = high < 0 ? this.signBit : 0;
    const exponent = Math.min(Math.max(((high >>> 20) & 0x7ff) - 1023, 1 - this.bias), this.bias + 2);
    const ulps = Math.abs(value) * POWERS_OF_TWO[EXPONENT_LIMIT + this.fractionBits - exponent];
    // Doubles from 2^52 up have no fraction, so the addition rounds to an integer, ties to even.
    const code = ((exponent + this.bias - 1) << this.fractionBits) + (ulps + 2 ** 52 - 2 ** 52);
    return sign | Math.min(code, this.largest + 1);
  }

  /** The value of every code. */
  table(): Float32Array {
    this.values ??= Float32Array.from({ length: 2 * this.signBit }, (_, code) =>
      code < this.signBit ? this.magnitude(code) : -this.magnitude(code - this.signBit),
    );
    return this.values;
  }

  private magnitude(code: number): number {
    if (code > this.largest) return code === this.largest + 1 && code !== this.nan ? Infinity : NaN;
    const exponent = Math.max(code >> this.fractionBits, 1);
    const significand = code - ((exponent - 1) << this.fractionBits);
    return significand * POWERS_OF_TWO[EXPONENT_LIMIT + exponent - this.bias - this.fractionBits];
  }
}

export const SMALL_FLOATS: Partial<Record<DType, SmallFloat>> = {
  f8e4m3: new SmallFloat(4, 3, 0x7e, 0x7f),
  f8e5m2: new SmallFloat(5, 2, 0x7b, 0x7e),
  f16: new SmallFloat(5, 10, 0x7bff, 0x7e00),
  bf16: new SmallFloat(8, 7, 0x7f7f, 0x7fc0),
};
