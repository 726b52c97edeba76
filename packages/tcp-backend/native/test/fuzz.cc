// Feeds any bytes to a TCP link, in any pieces, while a reader takes envelopes, and tiles into a buffer of its own.
#include <fuzzer/FuzzedDataProvider.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <vector>

#include "fault.h"
#include "links/frame.h"
#include "links/tcp.h"

namespace ccl {
namespace {

// Tiles are larger than what the link reads along with a header, so that both ways of reading are used.
constexpr Capacity kCapacity{32768, 4};
constexpr uint32_t kQueuesRead = 2;

// Raw bytes, or a frame that is well formed until one byte of it is changed.
std::vector<std::byte> NextPiece(FuzzedDataProvider& input, const Label& due) {
  if (input.ConsumeBool()) return input.ConsumeBytes<std::byte>(input.ConsumeIntegral<uint8_t>());
  Label label = due;
  if (input.ConsumeBool())
    label = {0, input.ConsumeIntegral<uint16_t>(), DType::kU8, input.ConsumeIntegral<uint16_t>()};
  std::vector<std::byte> frame(kHeaderBytes + label.bytes);
  const uint32_t queue = input.ConsumeIntegralInRange(0u, kQueuesRead) + input.ConsumeBool() * kSendQueues;
  EncodeHeader({static_cast<FrameKind>(input.ConsumeIntegralInRange(0, 2)), queue, label}, frame.data());
  frame[input.ConsumeIntegralInRange<size_t>(0, kHeaderBytes - 1)] ^= std::byte{input.ConsumeIntegral<uint8_t>()};
  if (input.ConsumeBool()) frame.resize(input.ConsumeIntegralInRange<size_t>(0, frame.size()));
  return frame;
}

void Fuzz(FuzzedDataProvider& input) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) != 0) abort();
  const Descriptor peer(ends[1], "socketpair");
  const auto link = MakeTcpLink(Descriptor(ends[0], "socketpair"), kCapacity, false);
  const Label due{0, 0, DType::kU8, input.ConsumeIntegralInRange<size_t>(0, kCapacity.tile_bytes)};
  std::vector<std::byte> place(due.bytes), copy(kMostEnvelopeBytes);
  while (input.remaining_bytes() > 0) {
    const auto piece = NextPiece(input, due);
    if (write(peer.get(), piece.data(), piece.size()) < 0) return;
    do {
      for (uint32_t queue = 0; queue < kQueuesRead; queue++) {
        while (const Tile* tile = link->In(queue).Peek(due, queue == 0 ? place.data() : nullptr)) {
          if (tile->label.bytes > 0) memcpy(copy.data(), tile->data, tile->label.bytes);
          link->In(queue).Release();
        }
      }
      for (const Tile* tile; (tile = link->PeekEnvelope()); link->ReleaseEnvelope())
        memcpy(copy.data(), tile->data, HeadBytes({tile->data, tile->label.bytes}));
    } while (link->Pump());
    if (input.ConsumeBool()) continue;
    // A cancelled call's buffer may be freed at once.
    link->Abandon();
    place = std::vector<std::byte>(due.bytes);
  }
}

}  // namespace
}  // namespace ccl

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  FuzzedDataProvider input(data, size);
  ccl::Fuzz(input);
  return 0;
} catch (const ccl::Fault& fault) {
  if (strcmp(fault.code, "PROTOCOL") != 0) abort();
  return 0;
}
