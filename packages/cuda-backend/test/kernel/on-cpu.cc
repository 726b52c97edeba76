// Runs the real kernel's source on the CPU, one thread after another, on buffers of exactly the size that it may use.
// Each case on standard input is u32 fields (dtype, op, count, sources, targets, divisor, narrows, bytes of a target,
// elements to shift the buffers by, blocks or 0), then for each source: whether it is partial, its length and its
// bytes. The targets go to standard output.
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

#define __global__
#define __grid_constant__
#define __launch_bounds__(threads)
static struct { unsigned x; } blockIdx, threadIdx, gridDim;

#include "kernel.cuh"

namespace {

uint32_t Field() {
  uint32_t value;
  if (fread(&value, sizeof value, 1, stdin) != 1) exit(0);
  return value;
}

}  // namespace

int main() {
  for (;;) {
    const auto dtype = static_cast<ccl::DType>(Field());
    const auto op = static_cast<ccl::Op>(Field());
    ccl::Combination c{};
    c.count = Field();
    c.source_count = Field();
    c.target_count = Field();
    c.divisor = Field();
    c.narrows = Field();
    const uint32_t target_bytes = Field(), shift = Field(), blocks = Field();
    std::vector<std::unique_ptr<char[]>> buffers;
    // A shift above 15 moves each buffer differently, so that no element is aligned in all of them.
    const auto allocate = [&](size_t bytes) {
      const size_t offset = (shift < 16 ? shift : buffers.size()) * (bytes / c.count);
      return buffers.emplace_back(new char[offset + bytes]).get() + offset;
    };
    for (uint32_t i = 0; i < c.source_count; i++) {
      c.is_partial[i] = Field();
      const uint32_t bytes = Field();
      char* source = allocate(bytes);
      if (fread(source, 1, bytes, stdin) != bytes) return 1;
      c.sources[i] = source;
    }
    for (uint32_t i = 0; i < c.target_count; i++) c.targets[i] = allocate(target_bytes);
    const bool found = ccl::VisitReduction(dtype, op, [&](auto reduction) {
      using R = decltype(reduction);
      const unsigned wanted = ccl::Arrange<R>(c);
      gridDim.x = blocks > 0 ? blocks : wanted;
      for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++) {
        for (threadIdx.x = 0; threadIdx.x < ccl::kThreadsPerBlock; threadIdx.x++) ccl::CombineKernel<R>(c);
      }
    });
    if (!found) return 1;
    for (uint32_t i = 0; i < c.target_count; i++) fwrite(c.targets[i], 1, target_bytes, stdout);
  }
}
