#pragma once

#include <cstdint>
#include <deque>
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
};

// Appends a request in pieces of at most `limit` bytes, of which only the last tells anyone.
inline void AppendPieces(std::deque<Request>& pieces, Request request, uint64_t limit) {
  for (; request.bytes > limit; request.bytes -= limit) {
    pieces.push_back({request.verb, request.local, request.remote, limit});
    request.local = request.local + limit;
    request.remote = request.remote + limit;
  }
  pieces.push_back(request);
}

}  // namespace ccl::verbs
