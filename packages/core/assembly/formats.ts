// The floats of 8 and 16 bits, four at a time. Each lane of 32 bits holds a code, or the f32 that it stands for.

import { storeFirst } from './vectors';

const SIGN = i32.MIN_VALUE;
const INFINITY = 0x7f800000;
const NAN = 0x7fc00000;

/** The high half of an f32. */
export class BrainFloat {
  @inline widen(codes: v128): v128 {
    return i32x4.shl(codes, 16);
  }

  @inline narrow(values: v128): v128 {
    const isOdd = v128.and(i32x4.shr_u(values, 16), i32x4.splat(1));
    const rounded = i32x4.add(i32x4.add(values, i32x4.splat(0x7fff)), isOdd);
    return i32x4.shr_u(v128.bitselect(rounded, i32x4.splat(NAN), f32x4.eq(values, values)), 16);
  }
}

/**
 * A float with fewer exponent bits than f32. The code after `largest` is what overflow gives: infinity, or `nan` in a
 * format that has no infinity. The methods are inlined, so all but their vectors are constants.
 */
class SmallFloat {
  /** The difference between this format's bias and that of f32, in the place of an f32's exponent. */
  @inline rebias(exponentBits: i32): i32 {
    return (128 - (1 << (exponentBits - 1))) << 23;
  }

  /** The f32 whose last bit is worth as much as this format's least subnormal. */
  @inline unit(exponentBits: i32, fractionBits: i32): v128 {
    return i32x4.splat(this.rebias(exponentBits) + ((24 - fractionBits) << 23));
  }

  @inline valuesOf(codes: v128, exponentBits: i32, fractionBits: i32, largest: i32): v128 {
    const unit = this.unit(exponentBits, fractionBits);
    const sign = v128.and(i32x4.shl(codes, 31 - exponentBits - fractionBits), i32x4.splat(SIGN));
    const magnitude = v128.and(codes, i32x4.splat((1 << (exponentBits + fractionBits)) - 1));
    const subnormal = f32x4.sub(i32x4.add(unit, magnitude), unit);
    const normal = i32x4.add(i32x4.shl(magnitude, 23 - fractionBits), i32x4.splat(this.rebias(exponentBits)));
    const finite = v128.bitselect(subnormal, normal, i32x4.lt_s(magnitude, i32x4.splat(1 << fractionBits)));
    // With all the exponent's bits set, a fraction of 0 is infinity and any other is NaN.
    const special = v128.and(i32x4.gt_s(magnitude, i32x4.splat(largest)), i32x4.splat(INFINITY));
    return v128.or(v128.or(finite, special), sign);
  }

  @inline codesOf(values: v128, exponentBits: i32, fractionBits: i32, largest: i32, nan: i32): v128 {
    const shift = 23 - fractionBits;
    const rebias = this.rebias(exponentBits);
    const unit = this.unit(exponentBits, fractionBits);
    const sign = i32x4.shr_u(v128.and(values, i32x4.splat(SIGN)), 31 - exponentBits - fractionBits);
    const magnitude = f32x4.abs(values);
    const isOdd = v128.and(i32x4.shr_u(magnitude, shift), i32x4.splat(1));
    const nearlyHalf = i32x4.splat((1 << (shift - 1)) - 1 - rebias);
    const normal = i32x4.shr_s(i32x4.add(i32x4.add(magnitude, nearlyHalf), isOdd), shift);
    // Adding the unit makes the hardware round to a multiple of the least subnormal.
    const subnormal = i32x4.sub(f32x4.add(magnitude, unit), unit);
    const code = v128.bitselect(subnormal, normal, i32x4.lt_s(magnitude, i32x4.splat(rebias + (1 << 23))));
    const bounded = i32x4.min_s(code, i32x4.splat(largest + 1));
    return v128.bitselect(v128.or(bounded, sign), i32x4.splat(nan), f32x4.eq(values, values));
  }
}

export class Half extends SmallFloat {
  @inline widen(codes: v128): v128 {
    return this.valuesOf(codes, 5, 10, 0x7bff);
  }

  @inline narrow(values: v128): v128 {
    return this.codesOf(values, 5, 10, 0x7bff, 0x7e00);
  }
}

export class Float8E4M3 extends SmallFloat {
  @inline widen(codes: v128): v128 {
    return this.valuesOf(codes, 4, 3, 0x7e);
  }

  @inline narrow(values: v128): v128 {
    return this.codesOf(values, 4, 3, 0x7e, 0x7f);
  }
}

export class Float8E5M2 extends SmallFloat {
  @inline widen(codes: v128): v128 {
    return this.valuesOf(codes, 5, 2, 0x7b);
  }

  @inline narrow(values: v128): v128 {
    return this.codesOf(values, 5, 2, 0x7b, 0x7e);
  }
}

/** `Code` is the integer that holds one value of the format. */
export function widenAll<Format, Code>(from: usize, to: usize, count: usize): void {
  for (let i: usize = 0; i < count; i += 4) {
    const codes =
      sizeof<Code>() === 2 ? v128.load16x4_u(from + 2 * i) : i32x4.extend_low_i16x8_u(v128.load8x8_u(from + i));
    const values = changetype<Format>(0).widen(codes);
    if (i + 4 <= count) v128.store(to + 4 * i, values);
    else storeFirst(to + 4 * i, values, 4 * (count - i));
  }
}

export function narrowAll<Format, Code>(from: usize, to: usize, count: usize): void {
  for (let i: usize = 0; i < count; i += 4) {
    const wide = changetype<Format>(0).narrow(v128.load(from + 4 * i));
    const halves = i16x8.narrow_i32x4_u(wide, wide);
    const codes = sizeof<Code>() === 2 ? halves : i8x16.narrow_i16x8_u(halves, halves);
    const at = to + sizeof<Code>() * i;
    if (i + 4 > count) storeFirst(at, codes, sizeof<Code>() * (count - i));
    else if (sizeof<Code>() === 2) v128.store64_lane(at, codes, 0);
    else v128.store32_lane(at, codes, 0);
  }
}
