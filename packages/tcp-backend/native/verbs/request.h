#pragma once

#include <cstdint>
#include <optional>

namespace ccl::verbs {

// A place in registered memory, here or at a peer.
struct Place {
  uint64_t address;
  uint32_t key;

  Place operator+(uint64_t bytes) const { return {address + bytes, key}; }
};

enum class Verb : uint8_t { kSend, kWrite, kRead };

struct Request {
  Verb verb;
  Place local, remote;
  uint64_t bytes;
  // With this, the peer is told once all of it has arrived. A send must have it.
  std::optional<uint32_t> immediate = {};
  uint64_t id = 0;  // What its completion is reported as. 0 is not reported.

  // Takes the first `limit` bytes of a longer write or read off as a request of their own, which tells nobody.
  Request TakeFront(uint64_t limit) {
    const Request front{verb, local, remote, limit};
    local = local + limit;
    remote = remote + limit;
    bytes -= limit;
    return front;
  }
};

}  // namespace ccl::verbs
