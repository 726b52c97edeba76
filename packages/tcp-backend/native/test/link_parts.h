// What the tests of the engine and of its links make a pair of links from.
#pragma once

#include <sys/socket.h>

#include <array>
#include <memory>

#include "links/shm.h"

namespace ccl {

inline constexpr Capacity kCapacity{16384, 4};
inline constexpr uint64_t kFingerprint = 99;

inline const Variant& Loops() { return *SupportedVariants().front().variant; }

inline std::shared_ptr<const Descriptor> Segment() {
  return std::make_shared<const Descriptor>(CreateSegment(2, kCapacity));
}

inline std::array<Descriptor, 2> SocketPair() {
  int fds[2] = {-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM, 0, fds);
  return {Descriptor(fds[0], "socketpair"), Descriptor(fds[1], "socketpair")};
}

}  // namespace ccl
