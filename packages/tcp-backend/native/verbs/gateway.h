#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "verbs/connection.h"

namespace ccl::verbs {

// Connections for reading and writing peers' memory, which take nothing of the peers' time. They share a completion
// queue, and a failure of one leaves the others as they are.
class Gateway {
 public:
  struct Outcome {
    uint64_t id;
    uint32_t peer;
    std::optional<Fault> fault;
  };

  // Throws a Fault.
  Gateway(std::shared_ptr<const Device> device, const std::vector<uint32_t>& peers);

  Connection& To(uint32_t peer) { return connections_.at(peer); }
  const std::shared_ptr<Completions>& completions() const { return completions_; }

  // The requests that have ended. After a fault, no other request to that peer is reported. Throws a Fault.
  std::vector<Outcome> Collect();

 private:
  const std::shared_ptr<Completions> completions_;
  std::map<uint32_t, Connection> connections_;
  std::map<uint32_t, uint32_t> peers_by_number_;  // Of the connections that work.
};

}  // namespace ccl::verbs
