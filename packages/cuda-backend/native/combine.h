#pragma once

#include <cstddef>
#include <cstdint>

#include "types.h"

namespace ccl {

inline constexpr uint32_t kMaxOperands = 128;

// One launch: `count` elements of the sources, combined pairwise, go to every target. A target may be a source.
struct Combination {
  uint64_t count;
  uint32_t source_count, target_count;
  uint32_t divisor;  // What an average is divided by, or 0 while it is still a sum.
  bool narrows;      // Whether the targets hold the data's type, and not the accumulator's.
  bool is_partial[kMaxOperands];
  const char* sources[kMaxOperands];
  char* targets[kMaxOperands];

  // Set when it is launched: the elements before the first whole vector, and the number of those.
  uint64_t head, vectors;
};

// Launches on a cudaStream_t of the current device. Returns false if the op cannot reduce the dtype.
bool LaunchCombine(DType dtype, Op op, Combination& combination, void* stream);

}  // namespace ccl
