#pragma once

#include <poll.h>

#include <deque>
#include <optional>
#include <vector>

#include "executor/streams.h"
#include "links/link.h"

namespace ccl {

// One rank's envelopes, over all its links. Sending never waits: what a link has no room for is kept until it has. A
// link that breaks, or whose peer breaks the rules, is reported once, after the last envelope that came by it.
class Envelopes {
 public:
  struct Arrival {
    int peer;
    Bytes head, body;
  };

  Envelopes(const Links& links, std::deque<Ending>& endings);

  // A link may hold the envelope back until Flush.
  void Send(int peer, Bytes head, Bytes body);
  // Returns whether any envelope that was kept has gone.
  bool Flush();
  bool IsFlushed() const { return unflushed_.empty(); }

  // Lets every link read what has come, and returns whether any did.
  bool ReadLinks();
  // An envelope that has been read, taking the peers in turn. It stays valid until it is released.
  std::optional<Arrival> Peek();
  void Release(int peer);

  // Runs an action on a link, and reports what it throws.
  template <typename Action>
  void Guard(int peer, Action action) {
    if (auto fault = FaultOf(action)) Report(peer, std::move(*fault));
  }

 private:
  struct Peer {
    int rank;
    Link* link;
    std::deque<std::vector<std::byte>> kept = {};
    bool is_unflushed = false;
    bool is_reported = false;
  };

  void Report(int peer, Fault fault);
  bool Flush(Peer& peer);

  std::deque<Ending>& endings_;
  std::vector<Peer> peers_;
  std::vector<Peer*> unflushed_, sockets_, adapters_;
  std::vector<pollfd> watched_;
  size_t next_ = 0;  // The peer to look at first.
};

}  // namespace ccl
