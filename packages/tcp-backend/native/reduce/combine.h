#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "reduce/kernels.h"

namespace ccl {

struct Source {
  const std::byte* data;
  size_t element_bytes;
  Form holds;
};

struct Target {
  std::byte* data;
  size_t element_bytes;
  Form holds;
};

// Combines `count` elements of the sources in pairwise order into the target, which may be one of them. If the target
// holds a result, an average is divided by `ranks`, and the value is rounded unless the target is as wide as it.
void Combine(const Kernels& kernels, uint32_t ranks, std::span<const Source> sources, Target target, size_t count);

}  // namespace ccl
