#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "system.h"

namespace ccl {

// Buffers for arriving tiles, by power of two. The last one returned is the likeliest to be in the cache.
class BufferPool {
 public:
  AlignedBytes Take(size_t bytes) {
    const size_t size = std::bit_ceil(std::max(bytes, kCacheLine));
    auto& free = free_[std::countr_zero(size)];
    if (free.empty()) return AlignedBytes(size);
    AlignedBytes buffer = std::move(free.back());
    free.pop_back();
    return buffer;
  }

  void Return(AlignedBytes buffer) {
    if (buffer.size() > 0) free_[std::countr_zero(buffer.size())].push_back(std::move(buffer));
  }

 private:
  std::array<std::vector<AlignedBytes>, 32> free_;
};

}  // namespace ccl
