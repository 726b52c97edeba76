#include "kernels.h"

#include <map>

namespace {

thread_local struct { unsigned x; } blockIdx, threadIdx, gridDim;
thread_local char* block_memory;

}  // namespace

#include "kernels.cu"

namespace stand_in {
namespace {

struct Widths {
  size_t data, accumulator;
};

std::map<const void*, Widths> WidthsByKernel() {
  std::map<const void*, Widths> widths;
  for (int index = 0; index < ccl::kDTypes * ccl::kOps; index++) {
    ccl::VisitReduction(static_cast<ccl::DType>(index / ccl::kOps), static_cast<ccl::Op>(index % ccl::kOps),
                        [&](auto reduction) {
                          using R = decltype(reduction);
                          widths[reinterpret_cast<const void*>(ccl::CombineKernel<R>)] = {
                              sizeof(typename R::Data), sizeof(typename R::Accumulator)};
                        });
  }
  return widths;
}

}  // namespace

std::vector<Access> AccessesOf(const void* kernel, const ccl::Launch& launch) {
  static const auto& kWidths = *new auto(WidthsByKernel());
  const auto found = kWidths.find(kernel);
  const auto bytes = [&](uint32_t index, bool is_wide) -> size_t {
    if (found == kWidths.end()) return launch.bytes[index];
    return launch.count * (is_wide ? found->second.accumulator : found->second.data);
  };
  std::vector<Access> accesses;
  for (uint32_t i = 0; i < launch.source_count; i++)
    accesses.push_back({launch.sources[i], bytes(i, launch.is_partial[i]), false});
  for (uint32_t i = 0; i < launch.target_count; i++)
    accesses.push_back({launch.targets[i], bytes(i, !launch.narrows), true});
  return accesses;
}

void RunKernel(const void* kernel, unsigned blocks, unsigned threads, size_t shared_bytes, const ccl::Launch& launch) {
  const auto function = reinterpret_cast<void (*)(const ccl::Launch&)>(kernel);
  std::vector<char> shared(shared_bytes);
  block_memory = shared.data();
  gridDim.x = blocks;
  for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
    for (threadIdx.x = 0; threadIdx.x < threads; threadIdx.x++) function(launch);
  }
}

}  // namespace stand_in
