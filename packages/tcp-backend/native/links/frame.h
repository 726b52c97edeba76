// The frame header of docs/wire.md, for the two kinds of frame that a data link carries.
#pragma once

#include <cstddef>
#include <cstdint>

#include "links/link.h"

namespace ccl {

inline constexpr size_t kHeaderBytes = 48;

enum class FrameKind : uint8_t { kData, kCredit };

struct FrameHeader {
  FrameKind kind;
  uint32_t queue;
  Label label;  // In a credit, `call` is the bytes freed.
};

void EncodeHeader(const FrameHeader& header, std::byte* out);

// Reads kHeaderBytes. Throws a PROTOCOL Fault unless it is a credit, or a tile of at most `tile_bytes`.
FrameHeader DecodeHeader(const std::byte* bytes, size_t tile_bytes);

}  // namespace ccl
