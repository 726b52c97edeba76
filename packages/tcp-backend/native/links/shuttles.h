#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "fault.h"

namespace ccl {

// The few buffers of a link that go back and forth. A shuttle belongs to whichever rank last received a tile in it.
//
// Reading a tile moves its lines to the reader's cache. To write the next tile there costs that rank nothing, whereas a
// ring's writer must first win each line back. A rank that only sends runs out of shuttles, and then uses the rings.
class Shuttles {
 public:
  static constexpr uint8_t kPerRank = 4, kNone = 0xff;

  // Each rank provides half of them, of `bytes` each, and numbers its own half first.
  Shuttles(std::byte* own, std::byte* peers, size_t bytes) : halves_{own, peers}, bytes_(bytes) {
    for (uint8_t shuttle = 0; shuttle < kPerRank; shuttle++) Keep(shuttle, 0);
  }

  // Gives the one that came last, and so is the likeliest to be in the cache, or kNone.
  uint8_t Take() { return count_ > 0 ? held_[--count_] : kNone; }

  // Gives this rank's number for the shuttle that the peer has named. Throws a Fault if the peer cannot have used it.
  uint8_t Received(uint8_t named, size_t bytes) const {
    const uint8_t shuttle = named ^ kPerRank;
    if (shuttle >= held_.size() || bytes > bytes_ || std::count(held_.begin(), held_.begin() + count_, shuttle) > 0)
      throw Fault{"PROTOCOL", "a tile lies in a buffer that was not its writer's"};
    return shuttle;
  }

  // `bytes` is the length of the tile that came in it.
  void Keep(uint8_t shuttle, size_t bytes) {
    if (count_ < held_.size()) held_[count_++] = shuttle;
    warm_[shuttle] = bytes;
  }

  // How much of a shuttle this rank has just read. The lines beyond that may still be in the peer's cache.
  size_t WarmBytes(uint8_t shuttle) const { return shuttle == kNone ? 0 : warm_[shuttle]; }

  std::byte* Address(uint8_t shuttle) const { return halves_[shuttle / kPerRank] + shuttle % kPerRank * bytes_; }

 private:
  const std::array<std::byte*, 2> halves_;
  const size_t bytes_;
  std::array<uint8_t, 2 * kPerRank> held_{};
  std::array<size_t, 2 * kPerRank> warm_{};
  size_t count_ = 0;
};

}  // namespace ccl
