#include "links/arena.h"

#include <sys/mman.h>

#include <algorithm>

namespace ccl {
namespace {

uint64_t RoomFor(size_t bytes) { return (bytes + Arena::kGrainBytes - 1) / Arena::kGrainBytes * Arena::kGrainBytes; }

}  // namespace

Arena::Arena(const Descriptor& segment, uint64_t most_bytes) : mapping_(segment, kStart, kBytes) {
  gaps_[0] = std::min(kBytes, most_bytes);
  madvise(base(), kBytes, MADV_DONTDUMP);
}

std::byte* Arena::Allocate(size_t bytes) {
  const uint64_t room = RoomFor(bytes);
  const auto gap = std::ranges::find_if(gaps_, [room](const auto& each) { return each.second - each.first >= room; });
  if (gap == gaps_.end()) return nullptr;
  const auto [start, end] = *gap;
  gaps_.erase(gap);
  if (start + room < end) gaps_[start + room] = end;
  return base() + start;
}

void Arena::Free(std::byte* data, size_t bytes) {
  // Pages that were not removed would not be zero.
  if (madvise(data, RoomFor(bytes), MADV_REMOVE) != 0) return;
  uint64_t start = data - base(), end = start + RoomFor(bytes);
  if (const auto after = gaps_.extract(end)) end = after.mapped();
  if (const auto later = gaps_.lower_bound(start); later != gaps_.begin() && std::prev(later)->second == start)
    start = std::prev(later)->first;
  gaps_[start] = end;
}

}  // namespace ccl
