#include "kernel.cuh"

namespace ccl {

bool LaunchCombine(DType dtype, Op op, Combination& combination, void* stream) {
  return VisitReduction(dtype, op, [&](auto reduction) {
    using R = decltype(reduction);
    const unsigned blocks = Arrange<R>(combination);
    CombineKernel<R><<<blocks, kThreadsPerBlock, 0, static_cast<cudaStream_t>(stream)>>>(combination);
  });
}

}  // namespace ccl
