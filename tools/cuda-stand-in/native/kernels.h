// The addon's kernels, run on the CPU.
#pragma once

#include <vector>

#include "launch.h"

namespace stand_in {

struct Access {
  const void* pointer;
  size_t bytes;
  bool writes;
};

// What a kernel reads and writes, unless its guard stops it.
std::vector<Access> AccessesOf(const void* kernel, const ccl::Launch& launch);

// Runs its threads one after another.
void RunKernel(const void* kernel, unsigned blocks, unsigned threads, size_t shared_bytes, const ccl::Launch& launch);

}  // namespace stand_in
