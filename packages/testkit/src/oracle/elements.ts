// Each dtype's elements as exact JavaScript values, written from the formats' definitions. For the oracle to be worth
// comparing with, nothing here may come from core's arithmetic.

import type { DType } from '@ccl/core';

/** A real number, an integer of any width (a bool is 0 or 1), or a complex pair. */
export type Value = number | bigint | readonly [number, number];

interface ElementType {
  readonly bytes: number;
  read(view: DataView, at: number): Value;
  /** Rounds or wraps as the type does. */
  write(view: DataView, at: number, value: Value): void;
}

function integer(bytes: number, signed: boolean): ElementType {
  return {
    bytes,
    read(view, at) {
      let value = 0n;
      for (let i = bytes - 1; i >= 0; i--) value = (value << 8n) | BigInt(view.getUint8(at + i));
      return signed ? BigInt.asIntN(8 * bytes, value) : value;
    },
    write(view, at, value) {
      for (let i = 0; i < bytes; i++) view.setUint8(at + i, Number(((value as bigint) >> BigInt(8 * i)) & 0xffn));
    },
  };
}

/** Rounds by searching the list of all the format's values. */
function smallFloat(exponentBits: number, fractionBits: number, hasInfinity: boolean): ElementType {
  const bytes = (1 + exponentBits + fractionBits) / 8;
  const signBit = 2 ** (exponentBits + fractionBits);
  const nan = signBit - 1;
  /** The first code that is not finite. */
  const overflow = hasInfinity ? signBit - 2 ** fractionBits : nan;
  const magnitudeOf = (code: number) => {
    const [exponent, fraction] = [Math.floor(code / 2 ** fractionBits), (code % 2 ** fractionBits) / 2 ** fractionBits];
    const bias = 2 ** (exponentBits - 1) - 1;
    return exponent === 0 ? fraction * 2 ** (1 - bias) : (1 + fraction) * 2 ** (exponent - bias);
  };
  // It ends with the value that the overflow code would have if exponents went on, which is what IEEE 754 rounds to.
  let ladder: number[] | undefined;
  const rungs = () => (ladder ??= Array.from({ length: overflow + 1 }, (_, code) => magnitudeOf(code)));

  function nearest(magnitude: number): number {
    const values = rungs();
    if (magnitude >= values[overflow]) return overflow;
    let [below, above] = [0, overflow];
    while (above - below > 1) {
      const middle = (below + above) >> 1;
      if (values[middle] <= magnitude) below = middle;
      else above = middle;
    }
    const midpoint = (values[below] + values[above]) / 2;
    return magnitude < midpoint || (magnitude === midpoint && below % 2 === 0) ? below : above;
  }

  return {
    bytes,
    read(view, at) {
      const code = bytes === 1 ? view.getUint8(at) : view.getUint16(at, true);
      const unsigned = code % signBit;
      const magnitude = unsigned < overflow ? rungs()[unsigned] : unsigned === overflow && hasInfinity ? Infinity : NaN;
      return code >= signBit ? -magnitude : magnitude;
    },
    write(view, at, value) {
      const real = value as number;
      const code = Number.isNaN(real) ? nan : nearest(Math.abs(real)) + (real < 0 || Object.is(real, -0) ? signBit : 0);
      if (bytes === 1) view.setUint8(at, code);
      else view.setUint16(at, code, true);
    },
  };
}

const f32: ElementType = {
  bytes: 4,
  read: (view, at) => view.getFloat32(at, true),
  write: (view, at, value) => view.setFloat32(at, value as number, true),
};

const f64: ElementType = {
  bytes: 8,
  read: (view, at) => view.getFloat64(at, true),
  write: (view, at, value) => view.setFloat64(at, value as number, true),
};

function complex(part: ElementType): ElementType {
  return {
    bytes: 2 * part.bytes,
    read: (view, at) => [part.read(view, at) as number, part.read(view, at + part.bytes) as number],
    write(view, at, value) {
      const [re, im] = value as readonly [number, number];
      part.write(view, at, re);
      part.write(view, at + part.bytes, im);
    },
  };
}

export const ELEMENTS: Record<DType, ElementType> = {
  bool: integer(1, false),
  i8: integer(1, true),
  u8: integer(1, false),
  i16: integer(2, true),
  u16: integer(2, false),
  i32: integer(4, true),
  u32: integer(4, false),
  i64: integer(8, true),
  u64: integer(8, false),
  f8e4m3: smallFloat(4, 3, false),
  f8e5m2: smallFloat(5, 2, true),
  f16: smallFloat(5, 10, true),
  bf16: smallFloat(8, 7, true),
  f32,
  f64,
  c64: complex(f32),
  c128: complex(f64),
};
