// A plan as core has lowered it: see core's plan/lower.ts for the meaning of each field.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "links/link.h"
#include "reduce/kernels.h"

namespace ccl {

enum class PortKind : uint8_t { kInput, kOutput, kScratch, kQueue };

struct Port {
  PortKind kind;
  Form holds;
  DType dtype;
  size_t offset = 0;
  int peer = -1;
  uint32_t queue = 0;
  int reply_to = -1;
  bool answered = false;

  size_t element_bytes = ElementBytes(dtype);

  // Filled in when the program first runs, by the thread that then has the links.
  Link* link = nullptr;
  Inbox* inbox = nullptr;
  Outbox* outbox = nullptr;
};

struct Step {
  size_t length;
  bool computes;
  std::vector<Port> from, to;
};

struct Lane {
  int follows;
  size_t tiles;
  std::vector<Step> steps;
};

struct PeerLink {
  int peer;
  Link* link;
};

struct Program {
  std::vector<Lane> lanes;
  size_t tile_length;
  size_t scratch_bytes;
  uint64_t stream;
  uint64_t fingerprint;
  uint32_t ranks;
  Kernels kernels;  // Unused if no step computes.
  bool yields = false;

  // Worked out by Engine::Bind.
  size_t input_bytes = 0, output_bytes = 0;  // What the buffers must hold.
  size_t touched_bytes = 0;                  // What all the steps read or write.
  bool computes = false;
  size_t most_sources = 0;
  std::vector<PeerLink> links = {}, buffering_links = {};
  bool connected = false;
};

}  // namespace ccl
