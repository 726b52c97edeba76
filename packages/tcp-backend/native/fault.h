#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <utility>

namespace ccl {

// Why a call cannot go on. It is thrown inside the engine and reported to core, which fails the job.
struct Fault {
  const char* code;  // One of core's error codes.
  std::string message;
  int peer = -1;
  uint32_t call = 0;    // With MISMATCH, the number that the stray tile carried.
  bool is_own = false;  // No peer is to blame, though it showed on a link.
};

inline Fault Blamed(int peer, Fault fault) {
  if (!fault.is_own) fault.peer = peer;
  return fault;
}

// Runs an action on the link to `peer`, which does not itself know whom it leads to.
template <typename Action>
auto Blaming(int peer, Action action) try {
  return action();
} catch (Fault& fault) {
  throw Blamed(peer, std::move(fault));
}

// Runs `action`, and gives back whatever it throws as a fault.
template <typename Action>
std::optional<Fault> FaultOf(Action action) try {
  action();
  return std::nullopt;
} catch (Fault& fault) {
  return std::move(fault);
} catch (const std::exception& error) {
  return Fault{"LIMIT", error.what(), -1, 0, true};
}

}  // namespace ccl
