#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "reduce/kernels.h"
#include "system.h"

namespace ccl {

// Copies tiles into memory that another core will read.
//
// Where the two cores share a cache, ordinary stores are fastest. Where they do not, as across sockets or AMD's core
// complexes, each ordinary store must first win its line back from the reader, and stores that go straight to memory
// are over twice as fast. A virtual machine does not tell which case holds, and threads move. So now and then a tile is
// copied half in each way, and the halves are timed.
template <typename Timer = Clock>
class SlotCopier {
 public:
  static constexpr size_t kLeastBytes = 4096, kLargeBytes = 16384;
  static constexpr uint32_t kCopiesPerTrial = 64;

  explicit SlotCopier(const Variant& loops) : loops_(loops) {}

  void Copy(std::byte* to, const std::byte* from, size_t bytes) {
    if (bytes < kLeastBytes) return loops_.copy(to, from, bytes);
    Choice& choice = bytes < kLargeBytes ? small_ : large_;
    if (choice.copies_left-- > 0) return (choice.streams ? loops_.stream : loops_.copy)(to, from, bytes);
    // An interrupt can spoil one trial, so the choice changes only when two in a row ask for that.
    const bool disagrees = Try(to, from, bytes) != choice.streams;
    choice.streams ^= disagrees && choice.is_doubted;
    choice.is_doubted = disagrees && !choice.is_doubted;
    choice.copies_left = choice.is_doubted ? 0 : kCopiesPerTrial;
  }

 private:
  struct Choice {
    uint32_t copies_left = kCopiesPerTrial;
    bool streams = false, is_doubted = false;
  };

  // Returns whether streaming wins. It must do so clearly, since it also makes the reader fetch from memory.
  bool Try(std::byte* to, const std::byte* from, size_t bytes) const {
    const size_t half = bytes / 2;
    const auto start = Drained();
    loops_.copy(to, from, half);
    const auto middle = Drained();
    loops_.stream(to + half, from + half, bytes - half);
    return 3 * (Drained() - middle) < 2 * (middle - start);
  }

  // The time at which all stores so far have left this core.
  static auto Drained() {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    return Timer::now();
  }

  const Variant& loops_;
  Choice small_, large_;
};

}  // namespace ccl
