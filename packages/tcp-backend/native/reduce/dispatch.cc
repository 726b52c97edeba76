#include "reduce/kernels.h"

namespace ccl {

extern const Variant portable_variant, avx2_variant, avx512_variant;

std::vector<NamedVariant> SupportedVariants() {
  std::vector<NamedVariant> variants;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    variants.push_back({"avx512", &avx512_variant});
  }
  // Every CPU with AVX2 has F16C too.
  if (__builtin_cpu_supports("avx2")) variants.push_back({"avx2", &avx2_variant});
#endif
  variants.push_back({"portable", &portable_variant});
  return variants;
}

}  // namespace ccl
