// What lies where in a rank's segment of shared memory.
#pragma once

#include <atomic>
#include <bit>
#include <optional>

#include "fault.h"
#include "links/shm.h"
#include "links/slot_copier.h"

namespace ccl::shm {

inline constexpr size_t kPageBytes = Arena::kGrainBytes;
inline constexpr size_t kCellDataBytes = 96;
// The part of that which shares a cache line with the cell's sequence number.
inline constexpr size_t kFirstLineBytes = 32;

struct SegmentHead {
  std::byte cookie[kSegmentCookieBytes];
  std::atomic<uint32_t> sleeping;
  std::atomic<int32_t> core;  // One more than the number of the core on which its owner last ran.
  alignas(kCacheLine) std::atomic<uint32_t> recalls;  // How often its owner has taken back all that it had lent.
};

// Announces one tile. The smallest tiles are in the cell itself, so that one or two cache lines carry everything.
struct alignas(2 * kCacheLine) Cell {
  std::atomic<uint32_t> sequence;  // One more than the number of the tile, once it is there.
  uint32_t call;
  uint64_t fingerprint;
  uint32_t bytes;
  uint32_t offset;
  bool is_lent;  // Then `data` is a Loan.
  alignas(kFirstLineBytes) std::byte data[kCellDataBytes];
};

struct Loan {
  uint64_t offset;  // In the writer's arena.
  uint32_t recalls;
};

// What the queues of one link share.
class Ends {
 public:
  Ends(SegmentOwner self, SegmentOwner peer, const Variant& loops)
      : self(std::move(self)),
        peer(std::move(peer)),
        copier(loops),
        own_head_(*this->self.segment, 0, sizeof(SegmentHead)),
        peer_head_(*this->peer.segment, 0, sizeof(SegmentHead)) {}

  SegmentHead& own_head() const { return own_head_.as<SegmentHead>(); }
  SegmentHead& peer_head() const { return peer_head_.as<SegmentHead>(); }

  const std::byte* Borrowed(const Loan& loan, size_t bytes) {
    if (loan.offset > Arena::kBytes - bytes) throw Fault{"PROTOCOL", "a tile lies outside its rank's buffers"};
    if (!peer_arena_) peer_arena_.emplace(*peer.segment, Arena::kStart, Arena::kBytes, Mapping::kOthers);
    return &peer_arena_->as<std::byte>() + loan.offset;
  }

  const SegmentOwner self, peer;
  SlotCopier<> copier;
  bool news = false;  // Whether the peer has something to wake up for.

 private:
  const Mapping own_head_, peer_head_;
  std::optional<Mapping> peer_arena_;
};

// What a queue holds. Both numbers are powers of two.
struct Shape {
  uint32_t cells;
  size_t ring_bytes;

  // The cells come first, then the reader's count, and from the next page on the ring in which larger tiles lie.
  size_t RingOffset() const { return cells * sizeof(Cell) + 4096; }
  size_t TotalBytes() const { return (RingOffset() + ring_bytes + kPageBytes - 1) / kPageBytes * kPageBytes; }
};

inline constexpr uint32_t kEnvelopeQueue = kQueues;
inline constexpr Shape kEnvelopeShape{128, std::bit_ceil(2 * kMostEnvelopeBytes)};

inline Shape ShapeOf(Capacity capacity, uint32_t queue) {
  return queue == kEnvelopeQueue ? kEnvelopeShape : Shape{32, std::bit_ceil(capacity.slots * capacity.tile_bytes)};
}

inline uint64_t QueueOffset(Capacity capacity, size_t writer, uint32_t queue) {
  const uint64_t bytes = ShapeOf(capacity, 0).TotalBytes();
  return Arena::kStart + Arena::kBytes + writer * (kQueues * bytes + kEnvelopeShape.TotalBytes()) + queue * bytes;
}

}  // namespace ccl::shm
