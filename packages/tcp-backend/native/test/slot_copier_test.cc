#include "links/slot_copier.h"

#include <gtest/gtest.h>

#include <cstring>
#include <numeric>
#include <vector>

namespace ccl {
namespace {

// A machine on which each kind of store takes a set time for a byte.
struct Machine {
  static inline int64_t time, cached_cost, streaming_cost;
  static inline size_t streamed;
  static int64_t now() { return time; }
};

constexpr Variant kLoops{nullptr,
                         [](void* to, const void* from, size_t bytes) {
                           memcpy(to, from, bytes);
                           Machine::time += Machine::cached_cost * static_cast<int64_t>(bytes);
                         },
                         [](void* to, const void* from, size_t bytes) {
                           memcpy(to, from, bytes);
                           Machine::time += Machine::streaming_cost * static_cast<int64_t>(bytes);
                           Machine::streamed += bytes;
                         },
                         nullptr};

using Copier = SlotCopier<Machine>;

// The share of the bytes that were streamed.
double Streamed(Copier& copier, size_t bytes, size_t copies, int64_t cached_cost, int64_t streaming_cost) {
  Machine::cached_cost = cached_cost;
  Machine::streaming_cost = streaming_cost;
  Machine::streamed = 0;
  std::vector<uint8_t> from(bytes);
  std::iota(from.begin(), from.end(), 1);
  for (size_t copy = 0; copy < copies; copy++) {
    std::vector<uint8_t> to(bytes);
    copier.Copy(reinterpret_cast<std::byte*>(to.data()), reinterpret_cast<std::byte*>(from.data()), bytes);
    EXPECT_EQ(to, from);
  }
  return static_cast<double>(Machine::streamed) / static_cast<double>(copies * bytes);
}

TEST(SlotCopier, FollowsTheReaderFromASharedCacheToAnotherAndBack) {
  Copier copier(kLoops);
  EXPECT_LT(Streamed(copier, 20'001, 1000, 2, 5), 0.01);
  EXPECT_GT(Streamed(copier, 20'001, 1000, 15, 5), 0.9);
  EXPECT_LT(Streamed(copier, 20'001, 1000, 6, 5), 0.1);
}

TEST(SlotCopier, IsNotMovedByOneSpoiltTrial) {
  Copier copier(kLoops);
  EXPECT_GT(Streamed(copier, 20'001, Copier::kCopiesPerTrial + 1, 100, 5), 0);
  EXPECT_LT(Streamed(copier, 20'001, 50, 2, 5), 0.02);
}

TEST(SlotCopier, NeverStreamsASmallTile) {
  Copier copier(kLoops);
  EXPECT_EQ(Streamed(copier, Copier::kLeastBytes - 1, 1000, 100, 1), 0);
}

}  // namespace
}  // namespace ccl
