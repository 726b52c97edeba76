#pragma once

#include <cstddef>
#include <cstdint>

#include "types.h"

namespace ccl {

inline constexpr uint32_t kMaxOperands = 128;
inline constexpr unsigned kThreadsPerBlock = 256;

// The parameter of both kernels. In a combination, `count` elements of the sources are combined pairwise and go to
// every target, which may be a source. In a list of copies, each source goes to the target of the same index.
struct Launch {
  // If it is not null and not zero when the kernel starts, the kernel touches no other memory.
  const uint32_t* guard;
  uint32_t source_count, target_count;
  const char* sources[kMaxOperands];
  char* targets[kMaxOperands];

  // Of a combination.
  uint64_t count;
  uint32_t divisor;  // What an average is divided by, or 0 while it is still a sum.
  uint32_t skew;     // How many elements before the data the first vector starts. KernelToCombine sets it.
  bool narrows;      // Whether the targets hold the data's type, and not the accumulator's.
  bool is_partial[kMaxOperands];

  // Of copies.
  uint64_t bytes[kMaxOperands];
};

struct Kernel {
  const void* function;
  unsigned blocks, shared_bytes;
};

// Its function is null if the op cannot reduce the dtype.
Kernel KernelToCombine(DType dtype, Op op, Launch& launch);
Kernel KernelToCopy(const Launch& launch);

}  // namespace ccl
