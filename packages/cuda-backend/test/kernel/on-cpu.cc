// Runs the real kernels' source on the CPU, one thread after another, on buffers of exactly the size that they may use.
// Each case on standard input is u32 fields (dtype, op, count, sources, targets, divisor, narrows, bytes of a target,
// elements to shift the buffers by), then for each source: whether it is partial, its length and its bytes. The targets
// go to standard output, each by way of the kernel that copies.
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

static struct { unsigned x; } blockIdx, threadIdx, gridDim;
static char* block_memory;

#include "kernels.cu"

namespace {

uint32_t Field() {
  uint32_t value;
  if (fread(&value, sizeof value, 1, stdin) != 1) exit(0);
  return value;
}

void Run(ccl::Kernel kernel, const ccl::Launch& launch) {
  if (!kernel.function) exit(1);
  const auto shared = std::make_unique<char[]>(kernel.shared_bytes);
  block_memory = shared.get();
  gridDim.x = kernel.blocks;
  for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++) {
    for (threadIdx.x = 0; threadIdx.x < ccl::kThreadsPerBlock; threadIdx.x++)
      reinterpret_cast<void (*)(const ccl::Launch&)>(kernel.function)(launch);
  }
}

}  // namespace

int main() {
  for (;;) {
    const auto dtype = static_cast<ccl::DType>(Field());
    const auto op = static_cast<ccl::Op>(Field());
    ccl::Launch c{};
    c.count = Field();
    c.source_count = Field();
    c.target_count = Field();
    c.divisor = Field();
    c.narrows = Field();
    const uint32_t target_bytes = Field(), shift = Field();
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
    Run(ccl::KernelToCombine(dtype, op, c), c);
    ccl::Launch copies{};
    copies.source_count = copies.target_count = c.target_count;
    for (uint32_t i = 0; i < c.target_count; i++) {
      copies.sources[i] = c.targets[i];
      copies.targets[i] = allocate(copies.bytes[i] = target_bytes);
    }
    Run(ccl::KernelToCopy(copies), copies);
    for (uint32_t i = 0; i < c.target_count; i++) fwrite(copies.targets[i], 1, target_bytes, stdout);
  }
}
