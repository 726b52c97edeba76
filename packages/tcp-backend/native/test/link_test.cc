#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>

#include "links/shm.h"
#include "links/shuttles.h"
#include "links/tcp.h"
#include "test/link_parts.h"

namespace ccl {
namespace {

TEST(TcpLink, TilesOfACancelledCallThatNobodyReadsHoldUpNoLaterCall) {
  auto [own, other] = SocketPair();
  const auto link = MakeTcpLink(std::move(own), kCapacity, false);
  const std::vector<std::byte> data(kCapacity.tile_bytes);
  const Label label{kFingerprint, 0, DType::kU8, data.size()};
  for (uint32_t queue = 0; link->Drained(); queue++) link->Out(queue).SendFrom(label, data.data());
  link->Abandon();
  EXPECT_TRUE(link->Drained());
  link->Out(0).SendFrom(label, data.data());
  EXPECT_FALSE(link->Drained());
}

TEST(ShmLink, ATileOutsideItsQueueIsAProtocolFault) {
  for (const auto& [bytes, offset, lent_high] :
       {std::tuple(64u, 1u << 30, 0u), {~0u, 0u, 0u}, {64u, 1u, 0u}, {64u, 0u, 16u}}) {
    auto [own, other] = SocketPair();
    const auto segment = Segment();
    const auto link = MakeShmLink(std::move(own), kCapacity, {1, segment}, {0, segment}, Loops());
    // The first cell of rank 0's first queue: sequence, call, fingerprint, bytes, offset, whether lent, and from where.
    const uint32_t cell[] = {1, 0, 0, 0, bytes, offset, lent_high > 0, 0, 0, lent_high};
    ASSERT_EQ(pwrite(segment->get(), cell, sizeof cell, Arena::kStart + Arena::kBytes),
              static_cast<ssize_t>(sizeof cell));
    EXPECT_THROW(link->In(0).Peek({}, nullptr), Fault);
  }
}

TEST(ShmLink, ALentTileIsReadInPlaceUntilItsLenderTakesItBack) {
  auto [own, other] = SocketPair();
  SegmentOwner lending{0, Segment()}, reading{1, Segment()};
  const auto arena = std::make_shared<Arena>(*lending.segment);
  const auto lender = MakeShmLink(std::move(own), kCapacity, {0, lending.segment, arena}, reading, Loops());
  const auto reader = MakeShmLink(std::move(other), kCapacity, reading, lending, Loops());
  const Label label{kFingerprint, 0, DType::kU8, kLeastLentBytes};
  std::byte* data = arena->Allocate(label.bytes);
  EXPECT_FALSE(lender->Out(0).CanLend(std::vector<std::byte>(label.bytes).data(), label.bytes));
  ASSERT_TRUE(lender->Out(0).CanLend(data, label.bytes));
  lender->Out(0).Lend(label, data);
  data[7] = std::byte{42};
  EXPECT_EQ(reader->In(0).Peek(label, nullptr)->data[7], std::byte{42});
  EXPECT_NO_THROW(reader->In(0).Confirm());
  EXPECT_FALSE(lender->Out(0).Returned());
  lender->Abandon();
  EXPECT_THROW(reader->In(0).Confirm(), Fault);
}

struct ShmPair {
  ShmPair() {
    auto [own, other] = SocketPair();
    ends[0] = MakeShmLink(std::move(own), kCapacity, owners[0], owners[1], Loops());
    ends[1] = MakeShmLink(std::move(other), kCapacity, owners[1], owners[0], Loops());
  }

  void Send(int from, uint32_t queue, uint8_t value) {
    ASSERT_TRUE(ends[from]->Out(queue).Ready(label.bytes));
    ends[from]->Out(queue).SendFrom(label, std::vector(label.bytes, std::byte{value}).data());
  }

  // Gives where the tile lay.
  const std::byte* Receive(int at, uint32_t queue, uint8_t value) {
    const std::byte* data = ends[at]->In(queue).Peek(label, nullptr)->data;
    EXPECT_EQ(std::count(data, data + label.bytes, std::byte{value}), static_cast<ptrdiff_t>(label.bytes));
    ends[at]->In(queue).Release();
    return data;
  }

  const SegmentOwner owners[2] = {{0, Segment()}, {1, Segment()}};
  const Label label{kFingerprint, 0, DType::kU8, 1000};
  std::unique_ptr<Link> ends[2];
};

TEST(ShmLink, ATileGoesBackInTheShuttleThatLastCame) {
  ShmPair pair;
  pair.Send(0, 0, 1);
  const std::byte* shuttle = pair.Receive(1, 0, 1);
  EXPECT_EQ(pair.ends[1]->Out(7).Reserve(pair.label.bytes), shuttle);
}

TEST(ShmLink, TilesThatWaitStayWholeWhileOthersPass) {
  ShmPair pair;
  // Rank 0 runs out of shuttles, so the later tiles lie in rings.
  constexpr uint8_t kWaiting = 3 * Shuttles::kPerRank;
  for (uint8_t queue = 0; queue < kWaiting; queue++) pair.Send(0, queue, queue);
  for (uint8_t turn = 100; turn < 200; turn++) {
    pair.Send(turn % 2, kWaiting, turn);
    pair.Receive(1 - turn % 2, kWaiting, turn);
  }
  for (uint8_t queue = 0; queue < kWaiting; queue++) pair.Receive(1, queue, queue);
}

TEST(Shuttles, RefuseOneThatThePeerCannotHave) {
  std::byte memory[2][Shuttles::kPerRank];
  Shuttles shuttles(memory[0], memory[1], 1);
  EXPECT_EQ(shuttles.Address(shuttles.Received(0, 1)), memory[1]);
  EXPECT_THROW(shuttles.Received(0, 2), Fault);
  EXPECT_THROW(shuttles.Received(Shuttles::kPerRank, 1), Fault);
  EXPECT_THROW(shuttles.Received(2 * Shuttles::kPerRank, 1), Fault);
}

}  // namespace
}  // namespace ccl
