#include "executor/engine.h"

#include <gtest/gtest.h>
#include <sys/socket.h>
#include <unistd.h>

#include <future>
#include <numeric>

#include "links/frame.h"
#include "links/shm.h"
#include "links/tcp.h"

namespace ccl {
namespace {

constexpr Capacity kCapacity{16384, 4};
constexpr size_t kTileLength = kCapacity.tile_bytes / sizeof(int32_t);
constexpr uint64_t kFingerprint = 99;

using Outcome = std::future<std::optional<Fault>>;

// An engine with one peer, whose calls end in futures.
class Rank {
 public:
  Rank(int rank, std::unique_ptr<Link> link) : rank_(rank) {
    std::vector<std::unique_ptr<Link>> links(2);
    links[1 - rank] = std::move(link);
    engine.emplace(std::move(links), Engine::Options{variant_, true, false}, [this](uint32_t ticket, auto fault) {
      const std::lock_guard lock(mutex_);
      promises_[ticket].set_value(fault);
    });
  }

  // Rank 1 sums in place what rank 0 sends, and replies with the result.
  std::shared_ptr<Program> Sum(size_t length, uint32_t context = 0, uint64_t fingerprint = kFingerprint) {
    const Port input{PortKind::kInput, Form::kInput, DType::kI32},
        output{PortKind::kOutput, Form::kResult, DType::kI32};
    const Port request{PortKind::kQueue, Form::kInput, DType::kI32, 0, 1 - rank_, 5 * context, -1, rank_ == 0};
    const Port reply{
        PortKind::kQueue, Form::kResult, DType::kI32, 0, 1 - rank_, 5 * context + 1, static_cast<int>(5 * context)};
    const size_t tiles = std::max<size_t>((length + kTileLength - 1) / kTileLength, 1);
    std::vector<Lane> lanes{{-1, tiles, {{length, true, {request, input}, {output, reply}}}}};
    if (rank_ == 0)
      lanes = {{-1, tiles, {{length, false, {input}, {request}}}}, {-1, tiles, {{length, false, {reply}, {output}}}}};
    auto program = std::make_shared<Program>(Program{lanes, kTileLength, 0, context, fingerprint, 2, {}});
    variant_->find(DType::kI32, Op::kSum, &program->kernels);
    engine->Bind(*program);
    return program;
  }

  Outcome Start(const std::shared_ptr<Program>& program, uint32_t call, std::vector<int32_t>& data) {
    std::unique_lock lock(mutex_);
    auto& promise = promises_[++tickets_];
    lock.unlock();
    Outcome outcome = promise.get_future();
    auto* memory = reinterpret_cast<std::byte*>(data.data());
    if (engine->Start(program, {call, memory, memory}, tickets_) != Engine::Outcome::kHandedOver) promise.set_value({});
    return outcome;
  }

 private:
  const int rank_;
  const Variant* variant_ = SupportedVariants().front().variant;
  std::mutex mutex_;
  std::map<uint32_t, std::promise<std::optional<Fault>>> promises_;
  uint32_t tickets_ = 0;

 public:
  std::optional<Engine> engine;
};

std::array<Descriptor, 2> SocketPair() {
  int fds[2] = {-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM, 0, fds);
  return {Descriptor(fds[0], "socketpair"), Descriptor(fds[1], "socketpair")};
}

std::vector<int32_t> Ramp(size_t length, int32_t start, int32_t step = 1) {
  std::vector<int32_t> values(length);
  for (size_t i = 0; i < length; i++) values[i] = start + step * static_cast<int32_t>(i);
  return values;
}

class EngineTest : public testing::TestWithParam<std::string> {
 protected:
  EngineTest() {
    auto sockets = SocketPair();
    const auto segment = [] { return std::make_shared<const Descriptor>(CreateSegment(2, kCapacity)); };
    const SegmentOwner owners[] = {{0, segment()}, {1, segment()}};
    for (int rank : {0, 1}) {
      Descriptor& socket = sockets[rank];
      ranks[rank].emplace(rank, GetParam() == "shm"
                                    ? MakeShmLink(std::move(socket), kCapacity, owners[rank], owners[1 - rank])
                                    : MakeTcpLink(std::move(socket), kCapacity, false));
    }
  }

  template <typename Body>
  void OnBothRanks(Body body) {
    auto other = std::async(std::launch::async, [&] { body(*ranks[1], 1); });
    body(*ranks[0], 0);
    other.get();
  }

  std::optional<Rank> ranks[2];
};

TEST_P(EngineTest, SumsAtEverySizeInlineAndOnItsThread) {
  OnBothRanks([](Rank& rank, int index) {
    const size_t lengths[] = {0, 1, 8, 9, 1000, kTileLength, kTileLength + 1, 10 * kTileLength + 3};
    for (uint32_t call = 0; call < 300; call++) {
      const size_t length = call == 150 ? 3 << 20 : lengths[call * 7 % std::size(lengths)];
      // A late rank makes the other hand its call over and go to sleep.
      if (call % 50 == 25u * index) std::this_thread::sleep_for(std::chrono::milliseconds(5));
      auto data = Ramp(length, static_cast<int32_t>(call) * index);
      ASSERT_FALSE(rank.Start(rank.Sum(length), call, data).get());
      ASSERT_EQ(data, Ramp(length, static_cast<int32_t>(call), 2));
    }
  });
}

TEST_P(EngineTest, StreamsRunSideBySideAndEachInOrder) {
  OnBothRanks([](Rank& rank, int index) {
    std::vector<std::vector<int32_t>> buffers;
    std::vector<Outcome> outcomes;
    for (int32_t i = 0; i < 12; i++) buffers.push_back(Ramp(50'000, i));
    for (uint32_t n = 0; n < 12; n++) {
      // The ranks start their three streams in opposite orders.
      const uint32_t stream = index == 0 ? n / 4 : 2 - n / 4;
      outcomes.push_back(rank.Start(rank.Sum(50'000, stream), n % 4, buffers[4 * stream + n % 4]));
    }
    for (Outcome& outcome : outcomes) ASSERT_FALSE(outcome.get());
    for (int32_t i = 0; i < 12; i++) EXPECT_EQ(buffers[i], Ramp(50'000, 2 * i, 2));
  });
}

TEST_P(EngineTest, ATileOfAnotherCallIsAMismatchAndChangesNothing) {
  auto sent = Ramp(100, 1), kept = Ramp(100, 2);
  ranks[0]->Start(ranks[0]->Sum(100, 0, kFingerprint + 1), 4, sent);
  const auto fault = ranks[1]->Start(ranks[1]->Sum(100), 5, kept).get();
  ASSERT_TRUE(fault);
  EXPECT_STREQ(fault->code, "MISMATCH");
  EXPECT_EQ(std::pair(fault->peer, fault->call), std::pair(0, 4u));
  EXPECT_EQ(kept, Ramp(100, 2));
  ranks[0]->engine->Cancel();
}

TEST_P(EngineTest, APeerThatGoesAwayIsLost) {
  auto data = Ramp(100'000, 0);
  Outcome outcome = ranks[0]->Start(ranks[0]->Sum(data.size()), 0, data);
  ranks[1].reset();
  const auto fault = outcome.get();
  ASSERT_TRUE(fault);
  EXPECT_STREQ(fault->code, "PEER_LOST");
  EXPECT_EQ(fault->peer, 1);
}

TEST_P(EngineTest, CancelReleasesBuffersInMidCallAndLeavesTheLinksUsable) {
  for (uint32_t context = 0; context < 20; context += 2) {
    OnBothRanks([context](Rank& rank, int) {
      {
        auto doomed = Ramp(2 << 20, 0);
        rank.Start(rank.Sum(doomed.size(), context), 0, doomed);
        std::this_thread::sleep_for(std::chrono::microseconds(100 * context));
        rank.engine->Cancel();
      }
      auto data = Ramp(30'000, 1);
      ASSERT_FALSE(rank.Start(rank.Sum(data.size(), context + 1), 0, data).get());
      EXPECT_EQ(data, Ramp(30'000, 2, 2));
    });
  }
}

INSTANTIATE_TEST_SUITE_P(Links, EngineTest, testing::Values("tcp", "shm"), [](const auto& info) { return info.param; });

std::string CodeAfterReceiving(const std::vector<FrameHeader>& headers) {
  auto [own, other] = SocketPair();
  Rank rank(1, MakeTcpLink(std::move(own), kCapacity, false));
  std::vector<std::byte> stream;
  for (const FrameHeader& header : headers) {
    stream.resize(stream.size() + kHeaderBytes + header.label.bytes);
    EncodeHeader(header, &stream[stream.size() - kHeaderBytes - header.label.bytes]);
  }
  EXPECT_EQ(write(other.get(), stream.data(), stream.size()), static_cast<ssize_t>(stream.size()));
  auto data = Ramp(4, 0);
  const auto fault = rank.Start(rank.Sum(4), 0, data).get();
  return fault && fault->peer == 0 ? fault->code : "no fault of rank 0";
}

TEST(TcpLink, APeerThatBreaksTheRulesIsAProtocolFault) {
  const auto tile = [](uint32_t queue, size_t bytes) {
    return FrameHeader{FrameKind::kData, queue, {kFingerprint, 0, DType::kI32, bytes}};
  };
  EXPECT_EQ(CodeAfterReceiving({tile(0, 16)}), "no fault of rank 0");
  EXPECT_EQ(CodeAfterReceiving({tile(0, 20)}), "PROTOCOL");
  EXPECT_EQ(CodeAfterReceiving({tile(0, kCapacity.tile_bytes + 4)}), "PROTOCOL");
  EXPECT_EQ(CodeAfterReceiving({tile(kQueues, 16)}), "PROTOCOL");
  EXPECT_EQ(CodeAfterReceiving({{FrameKind::kCredit, 0, {0, 1, DType::kU8, 0}}}), "PROTOCOL");
  EXPECT_EQ(CodeAfterReceiving(std::vector(300, tile(9, 0))), "PROTOCOL");
}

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
    const auto segment = std::make_shared<const Descriptor>(CreateSegment(2, kCapacity));
    const auto link = MakeShmLink(std::move(own), kCapacity, {1, segment}, {0, segment});
    // The first cell of rank 0's first queue: sequence, call, fingerprint, bytes, offset, whether lent, and from where.
    const uint32_t cell[] = {1, 0, 0, 0, bytes, offset, lent_high > 0, 0, 0, lent_high};
    ASSERT_EQ(pwrite(segment->get(), cell, sizeof cell, Arena::kStart + Arena::kBytes),
              static_cast<ssize_t>(sizeof cell));
    EXPECT_THROW(link->In(0).Peek({}, nullptr), Fault);
  }
}

TEST(ShmLink, ALentTileIsReadInPlaceUntilItsLenderTakesItBack) {
  auto [own, other] = SocketPair();
  const auto segment = [] { return std::make_shared<const Descriptor>(CreateSegment(2, kCapacity)); };
  SegmentOwner lending{0, segment()}, reading{1, segment()};
  const auto arena = std::make_shared<Arena>(*lending.segment);
  const auto lender = MakeShmLink(std::move(own), kCapacity, {0, lending.segment, arena}, reading);
  const auto reader = MakeShmLink(std::move(other), kCapacity, reading, lending);
  const Label label{kFingerprint, 0, DType::kU8, kLeastLentBytes};
  std::byte* data = arena->Allocate(label.bytes);
  EXPECT_FALSE(lender->Out(0).Lend(label, std::vector<std::byte>(label.bytes).data(), false));
  ASSERT_TRUE(lender->Out(0).Lend(label, data, false));
  data[7] = std::byte{42};
  EXPECT_EQ(reader->In(0).Peek(label, nullptr)->data[7], std::byte{42});
  EXPECT_NO_THROW(reader->In(0).Confirm());
  EXPECT_FALSE(lender->Out(0).Returned());
  lender->Abandon();
  EXPECT_THROW(reader->In(0).Confirm(), Fault);
}

}  // namespace
}  // namespace ccl
