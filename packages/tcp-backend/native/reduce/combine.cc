#include "reduce/combine.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "system.h"

namespace ccl {
namespace {

// The intermediate values of one chunk stay in the first-level cache.
constexpr size_t kChunkBytes = 2048;
// Enough levels of the pairwise split for 2^16 sources.
constexpr int kLevels = 17;

struct Chunk {
  const Kernels& kernels;
  size_t start, count;
  std::byte (*spare)[kChunkBytes];

  // Returns where the sources' combination is, as accumulators: in `into`, unless a lone source already is that.
  const std::byte* Fold(std::span<const Source> sources, int level, std::byte* into) const {
    if (sources.size() == 1) {
      const std::byte* data = sources[0].data + start * sources[0].element_bytes;
      if (sources[0].holds != Form::kInput || !kernels.widen) return data;
      kernels.widen(data, into, count);
      return into;
    }
    const size_t split = std::bit_floor(sources.size() - 1);
    const std::byte* left = Fold(sources.first(split), level, spare[level]);
    const std::byte* right = Fold(sources.subspan(split), level + 1, spare[level + 1]);
    kernels.apply(left, right, into, count);
    return into;
  }
};

}  // namespace

void Combine(const Kernels& kernels, uint32_t ranks, std::span<const Source> sources, Target target, size_t count) {
  const bool divides = kernels.divide && target.holds == Form::kResult;
  if (sources.size() == 2 && !kernels.widen && !divides) {
    kernels.apply(sources[0].data, sources[1].data, target.data, count);
    return;
  }
  alignas(kCacheLine) std::byte spare[kLevels][kChunkBytes];
  const bool narrows = target.element_bytes != kernels.accumulator_bytes;
  const size_t chunk_length = kChunkBytes / kernels.accumulator_bytes;
  for (size_t start = 0; start < count; start += chunk_length) {
    const Chunk chunk{kernels, start, std::min(chunk_length, count - start), spare};
    std::byte* out = target.data + start * target.element_bytes;
    std::byte* total = narrows ? spare[0] : out;
    const std::byte* value = chunk.Fold(sources, 0, total);
    if (divides)
      kernels.divide(value, total, chunk.count, ranks);
    else if (value != total)
      memcpy(total, value, chunk.count * kernels.accumulator_bytes);
    if (narrows) kernels.narrow(total, out, chunk.count);
  }
}

}  // namespace ccl
