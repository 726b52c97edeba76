#pragma once

#include <map>
#include <optional>

#include "system.h"

namespace ccl {

// The part of a rank's segment that its buffers come from, so that its neighbours can read them where they lie. Only
// OffsetOf may be called from a second thread.
class Arena {
 public:
  // A multiple of every page size in use.
  static constexpr size_t kGrainBytes = 64 * 1024;
  static constexpr uint64_t kStart = 2 << 20, kBytes = uint64_t{64} << 30;

  // It gives out no more than `most_bytes` at a time. Throws std::system_error.
  explicit Arena(const Descriptor& segment, uint64_t most_bytes = kBytes);

  // Zeroed memory, or null if there is no room.
  std::byte* Allocate(size_t bytes);
  void Free(std::byte* data, size_t bytes);

  std::optional<uint64_t> OffsetOf(const std::byte* data) const {
    const uint64_t offset = reinterpret_cast<uintptr_t>(data) - reinterpret_cast<uintptr_t>(base());
    return offset < kBytes ? std::optional(offset) : std::nullopt;
  }

 private:
  std::byte* base() const { return &mapping_.as<std::byte>(); }

  const Mapping mapping_;
  std::map<uint64_t, uint64_t> gaps_;  // From the start of each to its end.
};

}  // namespace ccl
