#include "links/mailbox.h"

#include <gtest/gtest.h>

#include <array>
#include <deque>
#include <random>
#include <vector>

#include "links/shm.h"

namespace ccl {
namespace {

constexpr Capacity kCapacity{16384, 4};

// What a mailbox refuses goes by a queue that stands for the socket.
TEST(Mailbox, KeepsTheOrderOfItsBytesAndTheSocketsWhileItOpensAndShuts) {
  const Descriptor segments[] = {CreateSegment(2, kCapacity), CreateSegment(2, kCapacity)};
  Mailbox writer(segments[0], MailboxOffset(kCapacity, 1), segments[1], MailboxOffset(kCapacity, 0));
  Mailbox reader(segments[1], MailboxOffset(kCapacity, 0), segments[0], MailboxOffset(kCapacity, 1));
  std::vector<std::byte> sent, received;
  std::deque<std::vector<std::byte>> socket;
  std::array<std::byte, Mailbox::kRingBytes> room;
  size_t taken = 0;
  const auto take = [&] {
    const size_t length = reader.Take(room);
    received.insert(received.end(), room.begin(), room.begin() + length);
    taken += length;
  };
  const auto read_socket = [&] {
    take();
    reader.CountReadFromSocket(socket.front().size());
    received.insert(received.end(), socket.front().begin(), socket.front().end());
    socket.pop_front();
  };
  std::minstd_rand random(1);
  for (int step = 0; step < 3000; step++) {
    const auto action = random() % 8;
    if (action < 2) {
      std::vector<std::byte> bytes(1 + random() % (step % 9 == 0 ? 40'000 : 3000));
      for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
      sent.insert(sent.end(), bytes.begin(), bytes.end());
      if (!writer.Put(bytes)) socket.push_back(bytes);
    } else if (action == 2) {
      take();
    } else if (action == 3) {
      reader.SetOpen(random() % 4 > 0);
    } else if (!socket.empty()) {
      read_socket();
    }
  }
  while (!socket.empty()) read_socket();
  take();
  EXPECT_TRUE(received == sent);
  EXPECT_GT(taken, sent.size() / 4);
  reader.SetOpen(false);
  EXPECT_FALSE(writer.Put(std::span(room).first(1)));
}

}  // namespace
}  // namespace ccl
