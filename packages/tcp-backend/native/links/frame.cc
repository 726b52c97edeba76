#include "links/frame.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "fault.h"

namespace ccl {
namespace {

constexpr uint32_t kMagic = 0x464c4343;
constexpr uint8_t kVersion = 1;

struct Layout {
  uint32_t magic;
  uint8_t version, kind, flags, dtype;
  uint32_t queue, call;
  uint64_t fingerprint, count, payload_bytes;
  uint32_t blocks, reserved;
};
static_assert(sizeof(Layout) == kHeaderBytes && std::endian::native == std::endian::little);

void Require(bool holds, const char* otherwise) {
  if (!holds) throw Fault{"PROTOCOL", otherwise};
}

Layout LayoutAt(const std::byte* bytes) {
  Layout layout;
  memcpy(&layout, bytes, sizeof layout);
  Require(layout.magic == kMagic, "these bytes are not a ccl frame");
  Require(layout.version == kVersion, "a frame has another wire version");
  return layout;
}

}  // namespace

void EncodeHeader(const FrameHeader& header, std::byte* out) {
  const Label& label = header.label;
  const Layout layout{kMagic,
                      kVersion,
                      static_cast<uint8_t>(header.kind),
                      0,
                      static_cast<uint8_t>(label.dtype),
                      header.queue,
                      label.call,
                      label.fingerprint,
                      label.bytes / ElementBytes(label.dtype),
                      label.bytes,
                      0,
                      0};
  memcpy(out, &layout, sizeof layout);
}

FrameHeader DecodeHeader(const std::byte* bytes, size_t tile_bytes) {
  const Layout layout = LayoutAt(bytes);
  Require(layout.kind <= static_cast<uint8_t>(FrameKind::kCredit), "a frame is neither a tile nor a credit");
  Require(layout.flags == 0 && layout.blocks == 0 && layout.reserved == 0, "a tile has flags or unused bits set");
  Require(layout.dtype < kDTypes, "a frame has an unknown dtype");
  Require(layout.queue < kQueues, "a frame is for an unknown queue");
  const auto kind = static_cast<FrameKind>(layout.kind);
  const auto dtype = static_cast<DType>(layout.dtype);
  Require(layout.payload_bytes <= (kind == FrameKind::kData ? tile_bytes : 0),
          "a frame is larger than its kind may be");
  Require(layout.count <= layout.payload_bytes && layout.count * ElementBytes(dtype) == layout.payload_bytes,
          "a frame has the wrong data length");
  return {kind, layout.queue, {layout.fingerprint, layout.call, dtype, layout.payload_bytes}};
}

std::optional<size_t> EnvelopeBytes(const std::byte* bytes) {
  const Layout layout = LayoutAt(bytes);
  const auto kind = static_cast<FrameKind>(layout.kind);
  if (kind != FrameKind::kControl && (kind != FrameKind::kData || (layout.flags == 0 && layout.queue < kSendQueues)))
    return std::nullopt;
  Require(layout.payload_bytes <= kMostEnvelopeBytes - kHeaderBytes, "a frame is larger than its kind may be");
  return kHeaderBytes + layout.payload_bytes;
}

size_t HeadBytes(Bytes envelope) {
  Require(envelope.size() >= kHeaderBytes && envelope.size() <= kMostEnvelopeBytes, "an envelope has the wrong length");
  const Layout layout = LayoutAt(envelope.data());
  Require(layout.payload_bytes == envelope.size() - kHeaderBytes, "an envelope has the wrong length");
  return kHeaderBytes + std::min<size_t>(sizeof(uint64_t) * layout.blocks, layout.payload_bytes);
}

}  // namespace ccl
