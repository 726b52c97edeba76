// A way through shared memory for the bytes of a control connection, which is open while their reader is polling.
#pragma once

#include <atomic>
#include <span>

#include "system.h"

namespace ccl {

// One rank's ends of the two directions between it and a neighbour. Bytes that it refuses go by the socket, and it
// stays shut until those have been read. So a reader that empties it before each read of the socket keeps their order.
class Mailbox {
 public:
  static constexpr uint32_t kRingBytes = 32 * 1024;

  // Each direction lies in its reader's segment, at the offset that goes with it.
  Mailbox(const Descriptor& own, uint64_t incoming_offset, const Descriptor& peers, uint64_t outgoing_offset);

  // Takes all of the bytes or none.
  bool Put(std::span<const std::byte> bytes);
  // Moves out all that has come, and gives its length.
  size_t Take(std::span<std::byte, kRingBytes> room);
  // Once it is shut, one more Take gets the last of what was put.
  void SetOpen(bool open);
  void CountReadFromSocket(uint32_t bytes);

 private:
  struct Direction {
    std::atomic<uint64_t> written;  // Twice the count of bytes, and one more while it is open.
    alignas(2 * kCacheLine) std::atomic<uint64_t> taken;
    std::atomic<uint64_t> read_from_socket;
    alignas(2 * kCacheLine) std::byte ring[kRingBytes];
  };

  const Mapping incoming_, outgoing_;
  uint64_t refused_ = 0;
};

}  // namespace ccl
