// The two kernels. Their threads never communicate or wait, so a host compiler can run them too, one at a time.
#include <algorithm>

#include "launch.h"
#include "vector.cuh"

// More than 96 registers would leave a multiprocessor too few threads. The build warns if that takes a spill.
#ifdef __CUDACC__
#define CCL_KERNEL(name) __global__ void __maxnreg__(96) name(const __grid_constant__ Launch launch)
extern __shared__ __align__(16) char block_memory[];
#else
#define CCL_KERNEL(name) void name(const Launch& launch)
#endif

namespace ccl {
namespace {

// Sources are read four at a time, so that their loads are in flight together.
constexpr uint32_t kGroup = 4;

// The elements that a thread takes at once: 16 bytes of data, unless their accumulators would take more than 32.
template <typename R>
constexpr int kLanesOf = std::min(kWidestAccess / sizeof(typename R::Data), 32 / sizeof(typename R::Accumulator));

template <typename R>
struct Combiner {
  static constexpr int kLanes = kLanesOf<R>;
  using Narrow = Vector<typename R::Data, kLanes>;
  using Wide = Vector<typename R::Accumulator, kLanes>;

  struct Total {
    typename R::Accumulator lanes[kLanes];
  };

  const Launch& launch;
  const int64_t first;
  const Extent extent;

  CCL_ELEMENT bool IsNarrow(uint32_t source) const { return !R::kWidens || !launch.is_partial[source]; }

  // `data` is what has been loaded, if the source holds no accumulators.
  CCL_ELEMENT Total TotalOf(uint32_t source, const Narrow& data) const {
    Total total;
    if (IsNarrow(source)) {
      CCL_UNROLL
      for (int i = 0; i < kLanes; i++) total.lanes[i] = R::Widen(data[i]);
    } else {
      Wide partial;
      partial.Load(launch.sources[source], first, extent);
      CCL_UNROLL
      for (int i = 0; i < kLanes; i++) total.lanes[i] = partial[i];
    }
    return total;
  }

  static CCL_ELEMENT Total Join(Total left, const Total& right) {
    CCL_UNROLL
    for (int i = 0; i < kLanes; i++) left.lanes[i] = Apply<R::kOperation>(left.lanes[i], right.lanes[i]);
    return left;
  }

  CCL_ELEMENT Total FoldGroup(uint32_t start) const {
    const uint32_t size = launch.source_count - start;
    Narrow data[kGroup];
    // Nothing uses a load until all of the group's have been issued.
    CCL_UNROLL
    for (uint32_t i = 0; i < kGroup; i++) {
      if (i < size && IsNarrow(start + i)) data[i].Load(launch.sources[start + i], first, extent);
    }
    Total left = TotalOf(start, data[0]);
    if (size > 1) left = Join(left, TotalOf(start + 1, data[1]));
    if (size <= 2) return left;
    Total right = TotalOf(start + 2, data[2]);
    if (size > 3) right = Join(right, TotalOf(start + 3, data[3]));
    return Join(left, right);
  }

  // Counts the groups in binary: level l holds the total of 2^l of them while bit l of the count is set. The last group
  // takes in every level that is set. The levels are in the block's memory, since registers would run out.
  CCL_ELEMENT Total Fold() const {
    Total* const levels = reinterpret_cast<Total*>(block_memory) + threadIdx.x;
    for (uint32_t group = 0;; group++) {
      Total value = FoldGroup(group * kGroup);
      const bool is_last = (group + 1) * kGroup >= launch.source_count;
      uint32_t level = 0;
      CCL_KEEP_LOOP
      for (uint32_t carries = is_last ? group : group & ~(group + 1); carries != 0; carries >>= 1, level++) {
        if (carries & 1) value = Join(levels[level * kThreadsPerBlock], value);
      }
      if (is_last) return value;
      levels[level * kThreadsPerBlock] = value;
    }
  }

  template <typename Result>
  CCL_ELEMENT void Store(const Result& result) const {
    CCL_KEEP_LOOP
    for (uint32_t target = 0; target < launch.target_count; target++)
      result.Store(launch.targets[target], first, extent);
  }

  CCL_ELEMENT void Run() const {
    Total total = Fold();
    if constexpr (R::kOperation == Op::kAvg) {
      CCL_UNROLL
      for (int i = 0; i < kLanes; i++)
        total.lanes[i] = launch.divisor > 0 ? Divide(total.lanes[i], launch.divisor) : total.lanes[i];
    }
    if (R::kWidens && launch.narrows) {
      Narrow result;
      CCL_UNROLL
      for (int i = 0; i < kLanes; i++) result.Set(i, R::Narrow(total.lanes[i]));
      return Store(result);
    }
    Wide partial;
    CCL_UNROLL
    for (int i = 0; i < kLanes; i++) partial.Set(i, total.lanes[i]);
    Store(partial);
  }
};

template <typename R>
CCL_KERNEL(CombineKernel) {
  if (launch.guard && *launch.guard) return;
  constexpr int kLanes = kLanesOf<R>;
  const int64_t first = (int64_t{blockIdx.x} * kThreadsPerBlock + threadIdx.x) * kLanes - launch.skew;
  if (first < static_cast<int64_t>(launch.count))
    Combiner<R>{launch, first, ExtentOf(first, kLanes, launch.count)}.Run();
}

constexpr int kCopyBytesPerRow = kThreadsPerBlock * kWidestAccess;
// Every copy gets as many blocks as the longest, so their number is bounded.
constexpr uint64_t kMostBlocksPerCopy = 8192;

// Blocks take the copies in turn, so that all sources are read at once. Stores are aligned, and loads as wide as fits.
CCL_KERNEL(CopyKernel) {
  if (launch.guard && *launch.guard) return;
  const uint32_t copy = blockIdx.x % launch.source_count;
  const auto bytes = static_cast<int64_t>(launch.bytes[copy]);
  const auto skew = static_cast<int64_t>(reinterpret_cast<uint64_t>(launch.targets[copy]) % kWidestAccess);
  const int64_t stride = int64_t{gridDim.x / launch.source_count} * kGroup * kCopyBytesPerRow;
  const int64_t block = int64_t{blockIdx.x / launch.source_count} * kGroup * kCopyBytesPerRow;
  for (int64_t start = block + threadIdx.x * kWidestAccess - skew; start < bytes; start += stride) {
    Vector<uint8_t, kWidestAccess> rows[kGroup];
    CCL_UNROLL
    for (uint32_t row = 0; row < kGroup; row++) {
      const int64_t first = start + row * kCopyBytesPerRow;
      if (first < bytes)
        rows[row].Load(launch.sources[copy], first, ExtentOf(first, kWidestAccess, launch.bytes[copy]));
    }
    CCL_UNROLL
    for (uint32_t row = 0; row < kGroup; row++) {
      const int64_t first = start + row * kCopyBytesPerRow;
      if (first < bytes)
        rows[row].Store(launch.targets[copy], first, ExtentOf(first, kWidestAccess, launch.bytes[copy]));
    }
  }
}

template <typename Operand>
uint64_t AccessesOf(const char* buffer, uint32_t skew) {
  const uint64_t bits = Operand::AddressOf(buffer, -int64_t{skew}) | Operand::kBytes | kWidestAccess;
  return Operand::kBytes / (bits & -bits);
}

// The skew with which a vector of every operand takes the fewest accesses in all.
template <typename R>
uint32_t BestSkew(const Launch& launch) {
  uint32_t best = 0;
  uint64_t fewest = UINT64_MAX;
  for (uint32_t skew = 0; skew < kLanesOf<R>; skew++) {
    const auto accesses = [skew](const char* buffer, bool is_wide) {
      return is_wide ? AccessesOf<typename Combiner<R>::Wide>(buffer, skew)
                     : AccessesOf<typename Combiner<R>::Narrow>(buffer, skew);
    };
    uint64_t total = 0;
    for (uint32_t i = 0; i < launch.source_count; i++) total += accesses(launch.sources[i], launch.is_partial[i]);
    for (uint32_t i = 0; i < launch.target_count; i++) total += accesses(launch.targets[i], !launch.narrows);
    if (total < fewest) best = skew;
    fewest = std::min(fewest, total);
  }
  return best;
}

}  // namespace

Kernel KernelToCombine(DType dtype, Op op, Launch& launch) {
  Kernel kernel{};
  VisitReduction(dtype, op, [&](auto reduction) {
    using R = decltype(reduction);
    launch.skew = BestSkew<R>(launch);
    const uint64_t blocks = (launch.count + launch.skew - 1) / (kLanesOf<R> * kThreadsPerBlock) + 1;
    unsigned levels = 0;
    while (kGroup << levels < launch.source_count) levels++;
    kernel = {reinterpret_cast<const void*>(CombineKernel<R>), static_cast<unsigned>(blocks),
              levels * kThreadsPerBlock * static_cast<unsigned>(sizeof(typename Combiner<R>::Total))};
  });
  return kernel;
}

Kernel KernelToCopy(const Launch& launch) {
  const uint64_t longest = *std::max_element(launch.bytes, launch.bytes + launch.source_count);
  const uint64_t each = std::min(longest / (kGroup * kCopyBytesPerRow) + 1, kMostBlocksPerCopy);
  return {reinterpret_cast<const void*>(CopyKernel), static_cast<unsigned>(each * launch.source_count), 0};
}

}  // namespace ccl
