// The one kernel. Its threads share nothing and never wait, so a host compiler can run it too, one thread at a time.
#pragma once

#include "combine.h"
#include "reduce/arithmetic.h"

namespace ccl {
namespace {

constexpr unsigned kThreadsPerBlock = 256;
// Sources are read four at a time, so that their loads are in flight together.
constexpr uint32_t kGroup = 4;
constexpr int kLevels = 6;
static_assert(kGroup << (kLevels - 1) >= kMaxOperands);

// The elements that a thread takes at once: 16 bytes of data, unless their accumulators would not fit in registers.
template <typename R>
constexpr int kLanesOf = sizeof(typename R::Accumulator) > 4 * sizeof(typename R::Data) ? 8
                                                                                        : 16 / sizeof(typename R::Data);

// Device memory is always aligned to its elements, complex ones included.
template <typename T, int kLanes>
struct alignas(sizeof(T) * kLanes < 16 ? sizeof(T) * kLanes : 16) Pack {
  T lanes[kLanes];
};

#ifdef __CUDA_ARCH__
#define CCL_UNROLL _Pragma("unroll")
#else
#define CCL_UNROLL
#endif

template <typename R, int kLanes>
struct Lanes {
  using Narrow = Pack<typename R::Data, kLanes>;
  using Wide = Pack<typename R::Accumulator, kLanes>;

  template <typename Value>
  static CCL_ELEMENT Value Load(const Combination& c, uint32_t source, uint64_t index) {
    return *reinterpret_cast<const Value*>(c.sources[source] + index * (sizeof(Value) / kLanes));
  }

  static CCL_ELEMENT Wide Widen(const Narrow& data) {
    Wide wide;
    CCL_UNROLL
    for (int i = 0; i < kLanes; i++) wide.lanes[i] = R::Widen(data.lanes[i]);
    return wide;
  }

  static CCL_ELEMENT Wide Join(Wide left, const Wide& right) {
    CCL_UNROLL
    for (int i = 0; i < kLanes; i++) left.lanes[i] = Apply<R::kOperation>(left.lanes[i], right.lanes[i]);
    return left;
  }

  static CCL_ELEMENT Wide FoldGroup(const Combination& c, uint32_t first, uint64_t index) {
    const uint32_t size = c.source_count - first;
    Wide values[kGroup] = {};
    Narrow data[kGroup] = {};
    const auto is_narrow = [&](uint32_t i) { return R::kWidens && i < size && !c.is_partial[first + i]; };
    // Nothing uses a load until all of the group's have been issued.
    CCL_UNROLL
    for (uint32_t i = 0; i < kGroup; i++) {
      if (is_narrow(i)) data[i] = Load<Narrow>(c, first + i, index);
    }
    CCL_UNROLL
    for (uint32_t i = 0; i < kGroup; i++) {
      if (is_narrow(i))
        values[i] = Widen(data[i]);
      else if (i < size)
        values[i] = Load<Wide>(c, first + i, index);
    }
    if (size > 1) values[0] = Join(values[0], values[1]);
    if (size > 3) values[2] = Join(values[2], values[3]);
    return size > 2 ? Join(values[0], values[2]) : values[0];
  }

  // Counts the groups in binary: level l holds the total of 2^l of them while bit l of the count is set. The last group
  // takes in every level that is set. All indexes are constants, so that the levels stay in registers.
  static CCL_ELEMENT Wide Fold(const Combination& c, uint64_t index) {
    Wide levels[kLevels - 1] = {};
    for (uint32_t group = 0;; group++) {
      Wide value = FoldGroup(c, group * kGroup, index);
      const bool is_last = (group + 1) * kGroup >= c.source_count;
      const uint32_t carries = is_last ? group : group & ~(group + 1), lands = ~group & (group + 1);
      CCL_UNROLL
      for (int level = 0; level < kLevels - 1; level++) {
        if (carries >> level & 1) value = Join(levels[level], value);
        CCL_UNROLL
        for (int i = 0; i < kLanes; i++)
          levels[level].lanes[i] = lands >> level & 1 ? value.lanes[i] : levels[level].lanes[i];
      }
      if (is_last) return value;
    }
  }

  template <typename Value>
  static CCL_ELEMENT void Store(const Combination& c, uint64_t index, const Value& value) {
    for (uint32_t target = 0; target < c.target_count; target++) {
      *reinterpret_cast<Value*>(c.targets[target] + index * sizeof(value.lanes[0])) = value;
    }
  }

  static CCL_ELEMENT void Combine(const Combination& c, uint64_t index) {
    Wide total = Fold(c, index);
    if constexpr (R::kOperation == Op::kAvg) {
      CCL_UNROLL
      for (int i = 0; i < kLanes; i++)
        total.lanes[i] = c.divisor > 0 ? Divide(total.lanes[i], c.divisor) : total.lanes[i];
    }
    if constexpr (R::kWidens) {
      Narrow result;
      CCL_UNROLL
      for (int i = 0; i < kLanes; i++) result.lanes[i] = R::Narrow(total.lanes[i]);
      if (c.narrows) return Store(c, index, result);
    }
    Store(c, index, total);
  }
};

template <typename R>
__global__ void __launch_bounds__(kThreadsPerBlock) CombineKernel(const __grid_constant__ Combination c) {
  constexpr int kLanes = kLanesOf<R>;
  const uint64_t first = uint64_t{blockIdx.x} * kThreadsPerBlock + threadIdx.x,
                 stride = uint64_t{gridDim.x} * kThreadsPerBlock;
  for (uint64_t i = first; i < c.vectors; i += stride) Lanes<R, kLanes>::Combine(c, c.head + i * kLanes);
  if constexpr (kLanes > 1) {
    const uint64_t body = c.vectors * kLanes;
    for (uint64_t i = first; i < c.count - body; i += stride) Lanes<R, 1>::Combine(c, i < c.head ? i : i + body);
  }
}

// Finds the first element at which every operand is aligned for vectors, if there is one. Returns the blocks to launch.
template <typename R>
unsigned Arrange(Combination& c) {
  using Vector = Lanes<R, kLanesOf<R>>;
  const auto is_aligned = [&c](const char* address, bool is_wide) {
    const uint64_t at = reinterpret_cast<uint64_t>(address) +
                        c.head * (is_wide ? sizeof(typename R::Accumulator) : sizeof(typename R::Data));
    return at % (is_wide ? alignof(typename Vector::Wide) : alignof(typename Vector::Narrow)) == 0;
  };
  c.vectors = 0;
  for (c.head = 0; c.head < kLanesOf<R> && c.head < c.count; c.head++) {
    bool all = true;
    for (uint32_t i = 0; i < c.source_count; i++) all = all && is_aligned(c.sources[i], c.is_partial[i]);
    for (uint32_t i = 0; i < c.target_count; i++) all = all && is_aligned(c.targets[i], !c.narrows);
    if (!all) continue;
    c.vectors = (c.count - c.head) / kLanesOf<R>;
    break;
  }
  const uint64_t blocks = (c.vectors > 0 ? c.vectors : c.count) / kThreadsPerBlock + 1;
  return static_cast<unsigned>(blocks < (1u << 20) ? blocks : 1u << 20);
}

}  // namespace
}  // namespace ccl
