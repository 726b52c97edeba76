// The frame header of docs/wire.md. Tiles and credits are the links' own business. Envelopes are only cut out of the
// stream here, and are checked and decoded in TypeScript.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "links/link.h"

namespace ccl {

inline constexpr size_t kHeaderBytes = 48;

// The queue of an eager send is this plus the receiver's context.
inline constexpr uint32_t kSendQueues = 1 << 16;

enum class FrameKind : uint8_t { kData, kCredit, kControl };

struct FrameHeader {
  FrameKind kind;
  uint32_t queue;
  Label label;  // In a credit, `call` is the bytes freed.
};

void EncodeHeader(const FrameHeader& header, std::byte* out);

// Reads kHeaderBytes. Throws a PROTOCOL Fault unless it is a credit, or a tile of at most `tile_bytes`.
FrameHeader DecodeHeader(const std::byte* bytes, size_t tile_bytes);

// Reads kHeaderBytes, and gives the length of the whole frame if it is an envelope. Throws a PROTOCOL Fault.
std::optional<size_t> EnvelopeBytes(const std::byte* bytes);

// How much of an envelope is its header and any counts prefix. The rest is its body.
size_t HeadBytes(Bytes envelope);

}  // namespace ccl
