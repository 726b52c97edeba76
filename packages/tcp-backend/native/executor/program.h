// A plan with its queues resolved. It holds no counts or dtypes, which each call brings. See core's plan/plan.ts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "links/link.h"

namespace ccl {

enum class PortKind : uint8_t { kInput, kOutput, kScratch, kQueue };

struct Port {
  PortKind kind;
  Form holds;
  uint32_t index = 0;  // Of a buffer's block, or of a register among those of its lane.
  int peer = -1;
  uint32_t queue = 0;
  bool answered = false;  // The peer replies to each tile, and so has read it before its place is overwritten.

  // Filled in when the program first runs.
  Link* link = nullptr;
  Inbox* inbox = nullptr;
  Outbox* outbox = nullptr;
};

struct Step {
  uint32_t block;
  bool combines;  // In a call that has an op.
  std::vector<Port> from, to;
};

struct Lane {
  int follows;
  uint32_t registers;
  std::vector<Step> steps;
};

struct PeerLink {
  int peer;
  Link* link;
};

struct Program {
  std::vector<Lane> lanes;
  uint64_t stream;
  uint32_t ranks;

  // Worked out by Complete. It renumbers the blocks, so that a call copies only those of its table that are in use.
  std::vector<uint32_t> blocks = {};
  bool combines = false;
  bool awaits_sends = false;  // Whether a lane follows one that only sends, as it does to overwrite what that sent.
  size_t most_sources = 0;
  std::vector<PeerLink> links = {}, buffering_links = {};
  bool connected = false;
};

// Checks a program, and completes it for one rank's links. Throws std::invalid_argument.
void Complete(Program& program, const Links& links);

}  // namespace ccl
