// What each dtype and op does to one element. It has no branches that a compiler cannot turn into selects, so that
// loops over it vectorise, and it is plain enough for a GPU's compiler too.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "types.h"

#ifdef __CUDACC__
#define CCL_ELEMENT __host__ __device__ __forceinline__
#else
#define CCL_ELEMENT inline __attribute__((always_inline))
#endif

// The namespace is unnamed because this is compiled for several instruction sets, whose code must never be merged.
namespace ccl {
namespace {

template <typename To, typename From>
CCL_ELEMENT To BitCast(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

template <typename Float>
using BitsOf = std::conditional_t<sizeof(Float) == 4, uint32_t, uint64_t>;

template <typename Float>
CCL_ELEMENT Float FlipSign(Float value) {
  return BitCast<Float>(BitCast<BitsOf<Float>>(value) ^ (BitsOf<Float>{1} << (8 * sizeof(Float) - 1)));
}

template <typename Float>
struct Complex {
  Float re, im;
};

template <typename T>
inline constexpr bool kIsComplex = std::is_same_v<T, Complex<float>> || std::is_same_v<T, Complex<double>>;

// A format says how a dtype is stored, and how it becomes an accumulator and back.
template <typename Stored, typename Wide = Stored>
struct Plain {
  using Data = Stored;
  using Accumulator = Wide;
  static constexpr bool kWidens = !std::is_same_v<Stored, Wide>;
  static CCL_ELEMENT Wide Widen(Stored value) { return value; }
  static CCL_ELEMENT Stored Narrow(Wide value) { return static_cast<Stored>(value); }
};

struct Boolean : Plain<uint8_t> {
  static constexpr bool kWidens = true;
  static CCL_ELEMENT uint8_t Widen(uint8_t value) { return value != 0; }
};

struct BrainFloat {
  using Data = uint16_t;
  using Accumulator = float;
  static constexpr bool kWidens = true;
  static CCL_ELEMENT float Widen(uint16_t code) { return BitCast<float>(uint32_t{code} << 16); }
  // The code is the high half of the result.
  static CCL_ELEMENT uint32_t NarrowInPlace(float value) {
    const uint32_t bits = BitCast<uint32_t>(value);
    return value != value ? 0x7fc00000 : bits + 0x7fff + ((bits >> 16) & 1);
  }
  static CCL_ELEMENT uint16_t Narrow(float value) { return static_cast<uint16_t>(NarrowInPlace(value) >> 16); }
};

// A float with fewer exponent bits than f32. The code after kLargest is what overflow gives: infinity, or kNan.
template <typename Code, int kFractionBits, int32_t kLargest, int32_t kNan>
struct SmallFloat {
  using Data = Code;
  using Accumulator = float;
  static constexpr bool kWidens = true;
  static constexpr int kSignShift = 32 - 8 * sizeof(Code);
  static constexpr int32_t kBias = (1 << (8 * sizeof(Code) - 2 - kFractionBits)) - 1;
  static constexpr int kShift = 23 - kFractionBits;
  static constexpr int32_t kRebias = (127 - kBias) << 23;
  static constexpr int32_t kLeastNormal = kRebias + (1 << 23);
  // The f32 whose last bit is worth as much as this format's least subnormal.
  static constexpr int32_t kSubnormalUnit = kLeastNormal + (kShift << 23);

  static CCL_ELEMENT float Widen(Code code) {
    const uint32_t sign = (uint32_t{code} << kSignShift) & 0x80000000u;
    const int32_t magnitude = code & (0x7fffffff >> kSignShift);
    const float subnormal = BitCast<float>(kSubnormalUnit + magnitude) - BitCast<float>(kSubnormalUnit);
    int32_t bits = magnitude < (1 << kFractionBits) ? BitCast<int32_t>(subnormal) : (magnitude << kShift) + kRebias;
    bits = magnitude > kLargest ? 0x7fc00000 : bits;
    if constexpr (kLargest + 1 != kNan) bits = magnitude == kLargest + 1 ? 0x7f800000 : bits;
    return BitCast<float>(sign | static_cast<uint32_t>(bits));
  }

  static CCL_ELEMENT Code Narrow(float value) {
    const uint32_t sign = (BitCast<uint32_t>(value) & 0x80000000u) >> kSignShift;
    const int32_t magnitude = BitCast<int32_t>(value) & 0x7fffffff;
    const int32_t normal = (magnitude - kRebias + (1 << (kShift - 1)) - 1 + ((magnitude >> kShift) & 1)) >> kShift;
    // Adding the unit makes the hardware round to a multiple of the least subnormal.
    const int32_t subnormal =
        BitCast<int32_t>(BitCast<float>(magnitude) + BitCast<float>(kSubnormalUnit)) - kSubnormalUnit;
    int32_t code = magnitude < kLeastNormal ? subnormal : normal;
    code = code > kLargest ? kLargest + 1 : code;
    return static_cast<Code>(sign | static_cast<uint32_t>(magnitude > 0x7f800000 ? kNan : code));
  }
};

using Float8E4M3 = SmallFloat<uint8_t, 3, 0x7e, 0x7f>;
using Float8E5M2 = SmallFloat<uint8_t, 2, 0x7b, 0x7e>;
using Half = SmallFloat<uint16_t, 10, 0x7bff, 0x7e00>;

// Where neither is less the two are equal or one is NaN. The union of their bits is then −0 before +0, and NaN.
template <typename Float>
CCL_ELEMENT Float FloatMin(Float a, Float b) {
  return BitCast<Float>(BitCast<BitsOf<Float>>(b < a ? b : a) | BitCast<BitsOf<Float>>(a < b ? a : b));
}

// Combines two accumulators. An average is a sum until it is divided.
template <Op kOp, typename T>
CCL_ELEMENT T Apply(T a, T b) {
  if constexpr (kIsComplex<T>) {
    // Adding a flipped product, where one would subtract, keeps g++ from fusing the pair into one rounding.
    if constexpr (kOp == Op::kProd)
      return {a.re * b.re + FlipSign(a.im * b.im), a.re * b.im + a.im * b.re};
    else
      return {a.re + b.re, a.im + b.im};
  } else if constexpr (std::is_floating_point_v<T>) {
    if constexpr (kOp == Op::kProd)
      return a * b;
    else if constexpr (kOp == Op::kMin)
      return FloatMin(a, b);
    else if constexpr (kOp == Op::kMax)
      return FlipSign(FloatMin(FlipSign(a), FlipSign(b)));
    else
      return a + b;
  } else {
    // Unsigned, and no narrower than int, so that it wraps.
    using Wrapping = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
    if constexpr (kOp == Op::kProd)
      return static_cast<T>(static_cast<Wrapping>(a) * static_cast<Wrapping>(b));
    else if constexpr (kOp == Op::kMin)
      return b < a ? b : a;
    else if constexpr (kOp == Op::kMax)
      return b > a ? b : a;
    else if constexpr (kOp == Op::kAnd)
      return a & b;
    else if constexpr (kOp == Op::kOr)
      return a | b;
    else if constexpr (kOp == Op::kXor)
      return a ^ b;
    else
      return static_cast<T>(static_cast<Wrapping>(a) + static_cast<Wrapping>(b));
  }
}

template <typename T>
CCL_ELEMENT T Divide(T sum, uint32_t ranks) {
  if constexpr (kIsComplex<T>)
    return {Divide(sum.re, ranks), Divide(sum.im, ranks)};
  else
    return sum / static_cast<T>(ranks);
}

template <typename Format, Op kOp>
struct Reduction : Format {
  static constexpr Op kOperation = kOp;
};

template <typename Format, Op... kAllowed, typename Visitor>
bool VisitOp(Op op, Visitor& visit) {
  return ((op == kAllowed && (visit(Reduction<Format, kAllowed>{}), true)) || ...);
}

template <typename T, typename Visitor>
bool VisitInteger(Op op, Visitor& visit) {
  using Total = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;
  // Signedness matters only to comparing and dividing, so the other ops share one kernel for each width.
  return VisitOp<Plain<std::make_unsigned_t<T>>, Op::kSum, Op::kProd, Op::kAnd, Op::kOr, Op::kXor>(op, visit) ||
         VisitOp<Plain<T>, Op::kMin, Op::kMax>(op, visit) || VisitOp<Plain<T, Total>, Op::kAvg>(op, visit);
}

template <typename Format, typename Visitor>
bool VisitReal(Op op, Visitor& visit) {
  return VisitOp<Format, Op::kSum, Op::kProd, Op::kMin, Op::kMax, Op::kAvg>(op, visit);
}

// Calls `visit` with the Reduction for a dtype and an op. Returns false if the op cannot reduce that dtype.
template <typename Visitor>
bool VisitReduction(DType dtype, Op op, Visitor visit) {
  switch (dtype) {
    case DType::kBool:
      return VisitOp<Boolean, Op::kMin, Op::kMax, Op::kAnd, Op::kOr, Op::kXor>(op, visit);
    case DType::kI8:
      return VisitInteger<int8_t>(op, visit);
    case DType::kU8:
      return VisitInteger<uint8_t>(op, visit);
    case DType::kI16:
      return VisitInteger<int16_t>(op, visit);
    case DType::kU16:
      return VisitInteger<uint16_t>(op, visit);
    case DType::kI32:
      return VisitInteger<int32_t>(op, visit);
    case DType::kU32:
      return VisitInteger<uint32_t>(op, visit);
    case DType::kI64:
      return VisitInteger<int64_t>(op, visit);
    case DType::kU64:
      return VisitInteger<uint64_t>(op, visit);
    case DType::kF8E4M3:
      return VisitReal<Float8E4M3>(op, visit);
    case DType::kF8E5M2:
      return VisitReal<Float8E5M2>(op, visit);
    case DType::kF16:
      return VisitReal<Half>(op, visit);
    case DType::kBF16:
      return VisitReal<BrainFloat>(op, visit);
    case DType::kF32:
      return VisitReal<Plain<float>>(op, visit);
    case DType::kF64:
      return VisitReal<Plain<double>>(op, visit);
    case DType::kC64:
      return VisitOp<Plain<Complex<float>>, Op::kSum, Op::kProd, Op::kAvg>(op, visit);
    case DType::kC128:
      return VisitOp<Plain<Complex<double>>, Op::kSum, Op::kProd, Op::kAvg>(op, visit);
  }
  return false;
}

}  // namespace
}  // namespace ccl
