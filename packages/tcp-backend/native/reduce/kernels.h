#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "types.h"

namespace ccl {

// The loops of one dtype and op. An output may be an input, but may not overlap one otherwise.
struct Kernels {
  size_t accumulator_bytes;
  // Null where data and accumulators are the same.
  void (*widen)(const void* data, void* out, size_t count);
  void (*narrow)(const void* accumulators, void* out, size_t count);
  void (*apply)(const void* a, const void* b, void* out, size_t count);
  // A whole step of two sources in one loop, if they and its target all have elements of `pair_bytes`. That is 0 where
  // a step needs more. The second writes `out` past the cache. Both also write `copy`, unless that is null.
  size_t pair_bytes;
  void (*pair)(const void* a, const void* b, void* out, void* copy, size_t count);
  void (*pair_streaming)(const void* a, const void* b, void* out, void* copy, size_t count);
  // Null except for an average.
  void (*divide)(const void* sums, void* out, size_t count, uint32_t ranks);
};

// The loops for one instruction set.
struct Variant {
  // Returns false if the op cannot reduce the dtype.
  bool (*find)(DType dtype, Op op, Kernels* kernels);
  void (*copy)(void* target, const void* source, size_t bytes);
  // Copies without filling the cache with the target.
  void (*stream)(void* target, const void* source, size_t bytes);
  // Gives the greatest index to each element whose own value is neither the winner nor NaN.
  void (*mark_losers)(DType dtype, const void* own, const void* winners, DType index_type, void* indices, size_t count);
};

struct NamedVariant {
  const char* name;
  const Variant* variant;
};

// The variants that this CPU can run, fastest first.
std::vector<NamedVariant> SupportedVariants();

}  // namespace ccl
