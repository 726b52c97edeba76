#include "executor/engine.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <condition_variable>
#include <future>
#include <numeric>

#include "links/frame.h"
#include "links/shm.h"
#include "links/tcp.h"
#include "test/link_parts.h"

namespace ccl {
namespace {

constexpr size_t kTileLength = kCapacity.tile_bytes / sizeof(int32_t);

using namespace std::chrono_literals;

// An engine with one peer, driven as core drives it: it polls for a moment, and then sleeps until it is woken.
class Rank {
 public:
  Rank(int rank, std::unique_ptr<Link> link) : rank_(rank) {
    Links links(2);
    links[1 - rank] = std::move(link);
    engine.emplace(std::move(links), Engine::Options{variant_, kCapacity.tile_bytes, true, 2ms}, [this] {
      const std::lock_guard lock(mutex_);
      is_woken_ = true;
      woken_.notify_one();
    });
  }

  // Rank 1 sums in place what rank 0 sends, and replies with the result.
  std::shared_ptr<Program> Sum(uint32_t context = 0) {
    const Port input{PortKind::kInput, Form::kInput}, output{PortKind::kOutput, Form::kResult};
    const Port request{PortKind::kQueue, Form::kInput, 0, 1 - rank_, 5 * context, rank_ == 0};
    const Port reply{PortKind::kQueue, Form::kResult, 0, 1 - rank_, 5 * context + 1};
    std::vector<Lane> lanes{{-1, 0, {{0, true, {request, input}, {output, reply}}}}};
    if (rank_ == 0) lanes = {{-1, 0, {{0, false, {input}, {request}}}}, {-1, 0, {{0, false, {reply}, {output}}}}};
    auto program = std::make_shared<Program>(Program{lanes, context, 2});
    Complete(*program, engine->links());
    return program;
  }

  // Gives the call's ticket.
  uint32_t Start(const std::shared_ptr<Program>& program, uint32_t number, std::vector<int32_t>& data,
                 uint64_t fingerprint = kFingerprint) {
    const double blocks[] = {0, static_cast<double>(data.size())};
    const auto memory = std::as_writable_bytes(std::span(data));
    const Call call{number, fingerprint, {DType::kI32, DType::kI32, DType::kI32}, &kernels_, blocks, {memory, memory}};
    if (engine->Start(*program, call))
      endings_[++tickets_];
    else
      engine->Park(program, call.buffers, ++tickets_);
    return tickets_;
  }

  bool HasEnded(uint32_t ticket) const { return endings_.contains(ticket); }

  // The ticket 0 is for a fault of the link.
  std::optional<Fault> Await(uint32_t ticket) {
    while (!HasEnded(ticket)) Poll();
    return endings_[ticket];
  }

  std::optional<Fault> SumAndAwait(uint32_t number, std::vector<int32_t>& data, uint32_t context = 0) {
    return Await(Start(Sum(context), number, data));
  }

  // An eager send of these bytes.
  void Send(const std::vector<std::byte>& body) {
    std::byte head[kHeaderBytes];
    EncodeHeader({FrameKind::kData, kSendQueues, {0, 0, DType::kU8, body.size()}}, head);
    engine->Send(1 - rank_, head, body, false);
  }

  std::vector<std::byte> Receive() {
    while (bodies_.empty()) Poll();
    auto body = std::move(bodies_.front());
    bodies_.pop_front();
    return body;
  }

 private:
  void Poll() {
    const Engine::Event event = engine->Poll(100us);
    if (const auto* ending = std::get_if<Ending>(&event)) {
      endings_[ending->ticket] = ending->fault;
    } else if (const auto* arrival = std::get_if<Envelopes::Arrival>(&event)) {
      engine->Take(*arrival, bodies_.emplace_back(arrival->body.size()).data());
    } else {
      engine->Rest();
      std::unique_lock lock(mutex_);
      woken_.wait(lock, [this] { return std::exchange(is_woken_, false); });
    }
  }

  static Kernels SumOfIntegers(const Variant& variant) {
    Kernels kernels{};
    variant.find(DType::kI32, Op::kSum, &kernels);
    return kernels;
  }

  const int rank_;
  const Variant* variant_ = &Loops();
  const Kernels kernels_ = SumOfIntegers(*variant_);
  std::mutex mutex_;
  std::condition_variable woken_;
  bool is_woken_ = false;
  std::map<uint32_t, std::optional<Fault>> endings_;
  std::deque<std::vector<std::byte>> bodies_;
  uint32_t tickets_ = 0;

 public:
  std::optional<Engine> engine;
};

std::vector<int32_t> Ramp(size_t length, int32_t start, int32_t step = 1) {
  std::vector<int32_t> values(length);
  for (size_t i = 0; i < length; i++) values[i] = start + step * static_cast<int32_t>(i);
  return values;
}

class EngineTest : public testing::TestWithParam<std::string> {
 protected:
  EngineTest() {
    auto sockets = SocketPair();
    const SegmentOwner owners[] = {{0, Segment()}, {1, Segment()}};
    for (int rank : {0, 1}) {
      Descriptor& socket = sockets[rank];
      ranks[rank].emplace(rank, GetParam() == "shm"
                                    ? MakeShmLink(std::move(socket), kCapacity, owners[rank], owners[1 - rank], Loops())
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
      ASSERT_FALSE(rank.SumAndAwait(call, data));
      ASSERT_EQ(data, Ramp(length, static_cast<int32_t>(call), 2));
    }
  });
}

TEST_P(EngineTest, StreamsRunSideBySideAndEachInOrder) {
  OnBothRanks([](Rank& rank, int index) {
    std::vector<std::vector<int32_t>> buffers;
    std::vector<uint32_t> tickets;
    for (int32_t i = 0; i < 12; i++) buffers.push_back(Ramp(50'000, i));
    for (uint32_t n = 0; n < 12; n++) {
      // The ranks start their three streams in opposite orders.
      const uint32_t stream = index == 0 ? n / 4 : 2 - n / 4;
      tickets.push_back(rank.Start(rank.Sum(stream), n % 4, buffers[4 * stream + n % 4]));
    }
    for (uint32_t ticket : tickets) ASSERT_FALSE(rank.Await(ticket));
    for (int32_t i = 0; i < 12; i++) EXPECT_EQ(buffers[i], Ramp(50'000, 2 * i, 2));
  });
}

TEST_P(EngineTest, ATileOfAnotherCallIsAMismatchAndChangesNothing) {
  auto sent = Ramp(100, 1), kept = Ramp(100, 2);
  ranks[0]->Start(ranks[0]->Sum(), 4, sent, kFingerprint + 1);
  const auto fault = ranks[1]->SumAndAwait(5, kept);
  ASSERT_TRUE(fault);
  EXPECT_STREQ(fault->code, "MISMATCH");
  EXPECT_EQ(std::pair(fault->peer, fault->call), std::pair(0, 4u));
  EXPECT_EQ(kept, Ramp(100, 2));
  ranks[0]->engine->Cancel();
}

TEST_P(EngineTest, APeerThatGoesAwayIsLost) {
  auto data = Ramp(100'000, 0);
  const uint32_t ticket = ranks[0]->Start(ranks[0]->Sum(), 0, data);
  ranks[1].reset();
  const auto fault = ranks[0]->Await(ticket);
  ASSERT_TRUE(fault);
  EXPECT_STREQ(fault->code, "PEER_LOST");
  EXPECT_EQ(fault->peer, 1);
}

TEST_P(EngineTest, CancelReleasesBuffersInMidCallAndLeavesTheLinksUsable) {
  for (uint32_t context = 0; context < 20; context += 2) {
    OnBothRanks([context](Rank& rank, int) {
      {
        auto doomed = Ramp(2 << 20, 0);
        rank.Start(rank.Sum(context), 0, doomed);
        std::this_thread::sleep_for(std::chrono::microseconds(100 * context));
        rank.engine->Cancel();
      }
      auto data = Ramp(30'000, 1);
      ASSERT_FALSE(rank.SumAndAwait(0, data, context + 1));
      EXPECT_EQ(data, Ramp(30'000, 2, 2));
    });
  }
}

TEST_P(EngineTest, AStalledStreamLeavesTheOthersOnTheCallersThread) {
  auto stalled = Ramp(10, 0), data = Ramp(10, 1);
  const uint32_t ticket = ranks[1]->Start(ranks[1]->Sum(1), 0, stalled);
  ranks[0]->Start(ranks[0]->Sum(), 0, data);
  auto kept = Ramp(10, 1);
  EXPECT_TRUE(ranks[1]->HasEnded(ranks[1]->Start(ranks[1]->Sum(), 0, kept)));
  EXPECT_EQ(kept, Ramp(10, 2, 2));
  EXPECT_FALSE(ranks[1]->HasEnded(ticket));
  for (auto& rank : ranks) rank->engine->Cancel();
}

TEST_P(EngineTest, AParkedCallGoesOnWhileItsCallerStaysAway) {
  auto parked = Ramp(100'000, 0), data = Ramp(100'000, 1);
  const uint32_t ticket = ranks[1]->Start(ranks[1]->Sum(), 0, parked);
  ASSERT_FALSE(ranks[0]->SumAndAwait(0, data));
  EXPECT_EQ(data, Ramp(100'000, 1, 2));
  EXPECT_FALSE(ranks[1]->Await(ticket));
}

TEST_P(EngineTest, EnvelopesOfEverySizeKeepTheirOrderWhileTheirSenderStaysAway) {
  const size_t sizes[] = {0, 1, 48, 49, 4000, 9000, 65'536, kMostEnvelopeBytes - kHeaderBytes};
  const auto body = [&](size_t index) {
    return std::vector(sizes[index % std::size(sizes)], static_cast<std::byte>(index));
  };
  for (size_t index = 0; index < 400; index++) ranks[0]->Send(body(index));
  for (size_t index = 0; index < 400; index++) ASSERT_EQ(ranks[1]->Receive(), body(index));
}

TEST_P(EngineTest, ALinkIsReportedBrokenOnlyAfterItsLastEnvelope) {
  ranks[0]->Send({std::byte{7}});
  ranks[0].reset();
  EXPECT_EQ(ranks[1]->Receive(), std::vector{std::byte{7}});
  EXPECT_FALSE(ranks[1]->HasEnded(0));
  EXPECT_STREQ(ranks[1]->Await(0).value().code, "PEER_LOST");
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
  auto fault = rank.SumAndAwait(0, data);
  // The engine's thread may have read the stream before the call began.
  if (fault && std::string(fault->code) == "PEER_LOST") fault = rank.Await(0);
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
  EXPECT_EQ(CodeAfterReceiving({tile(kSendQueues, kMostEnvelopeBytes)}), "PROTOCOL");
  EXPECT_EQ(CodeAfterReceiving({{FrameKind::kCredit, 0, {0, 1, DType::kU8, 0}}}), "PROTOCOL");
  EXPECT_EQ(CodeAfterReceiving(std::vector(300, tile(9, 0))), "PROTOCOL");
}

}  // namespace
}  // namespace ccl
