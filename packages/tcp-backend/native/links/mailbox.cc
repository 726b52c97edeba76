#include "links/mailbox.h"

#include <algorithm>

namespace ccl {

Mailbox::Mailbox(const Descriptor& own, uint64_t incoming_offset, const Descriptor& peers, uint64_t outgoing_offset)
    : incoming_(own, incoming_offset, sizeof(Direction)), outgoing_(peers, outgoing_offset, sizeof(Direction)) {}

bool Mailbox::Put(std::span<const std::byte> bytes) {
  auto& way = outgoing_.as<Direction>();
  uint64_t written = way.written.load();
  if (written % 2 == 1 && way.read_from_socket.load() == refused_ && bytes.size() <= kRingBytes &&
      written / 2 - way.taken.load() <= kRingBytes - bytes.size()) {
    const size_t start = written / 2 % kRingBytes, first = std::min(bytes.size(), kRingBytes - start);
    std::ranges::copy(bytes.first(first), way.ring + start);
    std::ranges::copy(bytes.subspan(first), way.ring);
    if (way.written.compare_exchange_strong(written, written + 2 * bytes.size())) return true;
  }
  refused_ += bytes.size();
  return false;
}

size_t Mailbox::Take(std::span<std::byte, kRingBytes> room) {
  auto& way = incoming_.as<Direction>();
  const uint64_t taken = way.taken.load();
  const size_t length = std::min<uint64_t>(way.written.load() / 2 - taken, kRingBytes);
  if (length == 0) return 0;
  const size_t start = taken % kRingBytes, first = std::min(length, kRingBytes - start);
  std::copy_n(way.ring, length - first, std::copy_n(way.ring + start, first, room.data()));
  way.taken.store(taken + length, std::memory_order_release);
  return length;
}

void Mailbox::SetOpen(bool open) {
  auto& written = incoming_.as<Direction>().written;
  open ? written |= 1 : written &= ~uint64_t{1};
}

void Mailbox::CountReadFromSocket(uint32_t bytes) { incoming_.as<Direction>().read_from_socket += bytes; }

}  // namespace ccl
