// What lies where in a rank's segment of shared memory.
#pragma once

#include <atomic>
#include <bit>
#include <optional>

#include "fault.h"
#include "links/shm.h"
#include "links/shuttles.h"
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
  bool is_lent;     // Then `data` is a Loan.
  uint8_t shuttle;  // Where the tile lies, unless it is Shuttles::kNone.
  alignas(kFirstLineBytes) std::byte data[kCellDataBytes];
};

struct Loan {
  uint64_t offset;  // In the writer's arena.
  uint32_t recalls;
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

// A shuttle holds any tile or envelope.
inline size_t ShuttleBytes(Capacity capacity) {
  return std::max(capacity.tile_bytes, std::bit_ceil(kMostEnvelopeBytes));
}

// For each peer a segment has the queues that it writes, and then the owner's half of their shuttles.
inline uint64_t QueueOffset(Capacity capacity, size_t writer, uint32_t queue) {
  const uint64_t bytes = ShapeOf(capacity, 0).TotalBytes();
  const uint64_t each = kQueues * bytes + kEnvelopeShape.TotalBytes() + Shuttles::kPerRank * ShuttleBytes(capacity);
  return Arena::kStart + Arena::kBytes + writer * each + queue * bytes;
}

inline Mapping MapShuttles(const SegmentOwner& owner, const SegmentOwner& other, Capacity capacity) {
  return Mapping(*owner.segment, QueueOffset(capacity, other.rank, kEnvelopeQueue) + kEnvelopeShape.TotalBytes(),
                 Shuttles::kPerRank * ShuttleBytes(capacity));
}

// What the queues of one link share.
class Ends {
 public:
  Ends(SegmentOwner self, SegmentOwner peer, Capacity capacity, const Variant& loops)
      : self(std::move(self)),
        peer(std::move(peer)),
        loops(loops),
        copier(loops),
        own_head_(*this->self.segment, 0, sizeof(SegmentHead)),
        peer_head_(*this->peer.segment, 0, sizeof(SegmentHead)),
        own_shuttles_(MapShuttles(this->self, this->peer, capacity)),
        peer_shuttles_(MapShuttles(this->peer, this->self, capacity)),
        shuttles_(&own_shuttles_.as<std::byte>(), &peer_shuttles_.as<std::byte>(), ShuttleBytes(capacity)) {}

  Shuttles& shuttles() { return shuttles_; }

  SegmentHead& own_head() const { return own_head_.as<SegmentHead>(); }
  SegmentHead& peer_head() const { return peer_head_.as<SegmentHead>(); }

  const std::byte* Borrowed(const Loan& loan, size_t bytes) {
    if (loan.offset > Arena::kBytes - bytes) throw Fault{"PROTOCOL", "a tile lies outside its rank's buffers"};
    if (!peer_arena_) peer_arena_.emplace(*peer.segment, Arena::kStart, Arena::kBytes, Mapping::kOthers);
    return &peer_arena_->as<std::byte>() + loan.offset;
  }

  const SegmentOwner self, peer;
  const Variant& loops;
  SlotCopier<> copier;
  bool news = false;  // Whether the peer has something to wake up for.

 private:
  const Mapping own_head_, peer_head_, own_shuttles_, peer_shuttles_;
  Shuttles shuttles_;
  std::optional<Mapping> peer_arena_;
};

}  // namespace ccl::shm
