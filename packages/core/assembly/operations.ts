// What each op does to two vectors whose lanes hold a `T`. Only `Quotient` uses the number of ranks.

export class Sum<T> {
  @inline of(a: v128, b: v128, _ranks: u32): v128 {
    return v128.add<T>(a, b);
  }
}

export class Product<T> {
  @inline of(a: v128, b: v128, _ranks: u32): v128 {
    if (sizeof<T>() > 1) return v128.mul<T>(a, b);
    // There is no instruction for bytes, so the low and high bytes of 16-bit lanes are multiplied apart.
    const high = i16x8.shl(i16x8.mul(i16x8.shr_u(a, 8), i16x8.shr_u(b, 8)), 8);
    return v128.bitselect(i16x8.mul(a, b), high, i16x8.splat(0xff));
  }
}

/** There is only a signed comparison of 64-bit lanes. Flipping the top bits makes it an unsigned one. */
function isLess64<T>(a: v128, b: v128): v128 {
  const flip = i64x2.splat(isSigned<T>() ? 0 : i64.MIN_VALUE);
  return i64x2.lt_s(v128.xor(a, flip), v128.xor(b, flip));
}

/**
 * For floats, each `pmin` gives its first operand unless the second is less. The two then differ only for a NaN or for
 * zeros, and joining their bits gives NaN or −0. WebAssembly's own `min` takes over twice the instructions on x86.
 */
export class Least<T> {
  @inline of(a: v128, b: v128, _ranks: u32): v128 {
    if (isFloat<T>()) return v128.or(v128.pmin<T>(a, b), v128.pmin<T>(b, a));
    if (sizeof<T>() === 8) return v128.bitselect(a, b, isLess64<T>(a, b));
    return v128.min<T>(a, b);
  }
}

export class Greatest<T> {
  @inline of(a: v128, b: v128, _ranks: u32): v128 {
    if (isFloat<T>()) {
      const first = v128.pmax<T>(a, b);
      const second = v128.pmax<T>(b, a);
      // A lane whose bits are all set is a NaN.
      return v128.or(v128.and(first, second), v128.ne<T>(first, second));
    }
    if (sizeof<T>() === 8) return v128.bitselect(b, a, isLess64<T>(a, b));
    return v128.max<T>(a, b);
  }
}

export class And {
  @inline of(a: v128, b: v128, _ranks: u32): v128 {
    return v128.and(a, b);
  }
}

export class Or {
  @inline of(a: v128, b: v128, _ranks: u32): v128 {
    return v128.or(a, b);
  }
}

export class Xor {
  @inline of(a: v128, b: v128, _ranks: u32): v128 {
    return v128.xor(a, b);
  }
}

/** (a + bi)(c + di) is (ac, ad) + (−bd, bc). */
export class ComplexProduct<T> {
  @inline of(x: v128, y: v128, _ranks: u32): v128 {
    if (sizeof<T>() === 8) {
      const crossed = f64x2.mul(v128.shuffle<f64>(x, x, 1, 1), v128.shuffle<f64>(y, y, 1, 0));
      return f64x2.add(f64x2.mul(v128.shuffle<f64>(x, x, 0, 0), y), v128.xor(crossed, f64x2(-0.0, 0)));
    }
    const crossed = f32x4.mul(v128.shuffle<f32>(x, x, 1, 1, 3, 3), v128.shuffle<f32>(y, y, 1, 0, 3, 2));
    return f32x4.add(f32x4.mul(v128.shuffle<f32>(x, x, 0, 0, 2, 2), y), v128.xor(crossed, f32x4(-0.0, 0, -0.0, 0)));
  }
}

export class Quotient<T> {
  @inline of(sums: v128, _b: v128, ranks: u32): v128 {
    return v128.div<T>(sums, v128.splat<T>(ranks as T));
  }
}

/** Makes every byte but 0 a 1. */
export class IsSet {
  @inline of(bytes: v128, _b: v128, _ranks: u32): v128 {
    return i8x16.min_u(bytes, i8x16.splat(1));
  }
}
