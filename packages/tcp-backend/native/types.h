// The vocabulary that the engine shares with core. The numbers are those of the wire format.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ccl {

enum class DType : uint8_t {
  kBool,
  kI8,
  kU8,
  kI16,
  kU16,
  kI32,
  kU32,
  kI64,
  kU64,
  kF8E4M3,
  kF8E5M2,
  kF16,
  kBF16,
  kF32,
  kF64,
  kC64,
  kC128,
};
inline constexpr int kDTypes = 17;

enum class Op : uint8_t { kSum, kProd, kMin, kMax, kAvg, kAnd, kOr, kXor };
inline constexpr int kOps = 8;

// What an operand holds: a rank's own data, accumulators, or the finished result.
enum class Form : uint8_t { kInput, kPartial, kResult };

constexpr size_t ElementBytes(DType dtype) {
  constexpr uint8_t kBytes[kDTypes] = {1, 1, 1, 2, 2, 4, 4, 8, 8, 1, 1, 2, 2, 4, 8, 8, 16};
  return kBytes[static_cast<int>(dtype)];
}

}  // namespace ccl
